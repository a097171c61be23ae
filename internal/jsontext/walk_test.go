package jsontext

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestWalkingAgreesWithEncodingJSON(t *testing.T) {
	for _, sample := range samples {
		eachDamaged(sample, func(text string) {
			text, problem := Check(text)
			if problem != "" {
				return
			}
			var compact bytes.Buffer
			require.NoError(t, json.Compact(&compact, []byte(text)))
			require.Equal(t, compact.String(), string(AppendCompact(nil, text)))
			require.Equal(t, len(text), SkipValue(text+",1", 0), text)
			if text[0] != '{' {
				return
			}
			var want map[string]json.RawMessage
			require.NoError(t, json.Unmarshal([]byte(text), &want))
			got := map[string]json.RawMessage{}
			for i, more := Next(text, 1); more; i, more = Next(text, i) {
				key, start := KeyAt(text, i)
				i = SkipValue(text, start)
				got[key] = json.RawMessage(text[start:i])
				require.Equal(t, start, Offset(text, text[start:i]))
			}
			require.Equal(t, want, got)
		})
	}
}
