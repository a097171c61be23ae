package semantics

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/jsontext"
)

func TestAJSONReaderIsNotMisledByTheTextBefore(t *testing.T) {
	texts := []string{`{"a":1}`, " {\"a\":1}\n", `{"a":1} x`, `{"a":1`, `{"a":2}`, `{"a":x}`, `[1]`, `[1]]`, "", `["` + strings.Repeat("x", 64<<10) + `"]`}
	var reader JSONReader
	var reused []byte
	for _, before := range texts {
		for _, after := range texts {
			for _, text := range []string{before, after} {
				reused = append(reused[:0], text...)
				want, got := ReadJSON(String(text)), reader.Read(BorrowedString(jsontext.AsString(reused)))
				require.True(t, want.Kind() == got.Kind() && want.Raw() == got.Raw(), "%.20q after %.20q", after, before)
			}
		}
	}
}

func TestAStringThatIsCutJSONIsBad(t *testing.T) {
	for text, isBad := range map[string]bool{`{"a":`: true, "{\n  \"a\": 1": true, `[{"a":1},`: true, `[ { "a`: true, `[INFO] up`: false, `{main}`: false, `[{1 2}]`: false} {
		require.Equal(t, isBad, ReadJSON(String(text)).Fault() != nil, text)
	}
}
