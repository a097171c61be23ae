package jsontext

import (
	"bytes"
	"encoding/json"
	"slices"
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

func TestNumerals(t *testing.T) {
	const text = `{"1\"2":[-3.5e+1,true,"4\\",{"a": 0 }],"b":60}`
	require.Equal(t, []string{"-3.5e+1", "0", "60"}, slices.Collect(Numerals(text)))
}
