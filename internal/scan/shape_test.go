package scan

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/jsontext"
)

var shapedRows = []string{
	`{"a":1,"b":{"c":"text","d":[1,2.5,-3e2]},"a rather long key, for the tail":true,"z":"é\n"}`,
	`{"a":"x","b":{"c":123456789012,"d":[]},"a rather long key, for the sail":null,"z":0}`,
	"{\n  \"b\": [{\"c\": 1}, {\"c\": [0.25]}],\n  \"\\u0061\": {}\n}",
	`{"b":{"c":1,"c":2},"a":10.5}`,
	`{"a":{"#":"x","#2": {"#":[1],"a":{}}},"b":{"c":5}}`, // each # is a new key
}

func trained(t *testing.T, options Options) *Scanner {
	t.Helper()
	s := newScanner(options)
	for i, row := range slices.Repeat(shapedRows, 3*maxNewKeyRows) {
		_, problem := s.One(strings.ReplaceAll(row, "#", strconv.Itoa(i)))
		require.Nil(t, problem)
	}
	return &s
}

// replays reports whether the fast path takes text. If so, the Validator and encoding/json must agree with it.
func replays(t *testing.T, s *Scanner, text string) bool {
	t.Helper()
	var offsets jsontext.Offsets
	offsets.Reset(s.validator.Keys)
	size := s.Shapes.replay(text, &offsets, s.options.Lenient, new(window))
	if size == 0 {
		return false
	}
	full := jsontext.Validator{Keys: s.validator.Keys, MaxDepth: s.options.MaxDepth, Lenient: s.options.Lenient}
	full.Reset()
	end, problem := full.Run(text)
	full.Escaped = full.Escaped || offsets.Escaped && jsontext.IsEscaped(text[:size]) // a free key may count too
	require.Equal(t, []any{end, problem, full.Offsets}, []any{size, jsontext.OK, offsets}, "%q", text)
	require.True(t, s.options.Lenient || json.Valid([]byte(text[:size])), "%q", text)
	return true
}

func TestReplayAgreesWithTheValidatorOnDamagedRows(t *testing.T) {
	const stray = "{}[]\",:\\ \n01-.ex\x00\x80"
	lenient := defaults
	lenient.Lenient = true
	for _, s := range []*Scanner{trained(t, defaults), trained(t, lenient)} {
		for _, row := range shapedRows {
			// The last bytes of the input take other paths than those with more after them.
			for _, text := range []string{row, row + "\n" + strings.Repeat("1,", 16)} {
				require.True(t, replays(t, s, text), "a learned row takes the fast path: %s", row)
				for i := range len(row) {
					replays(t, s, text[:i])
					replays(t, s, text[:i]+text[i+1:])
					for j := range len(stray) {
						replays(t, s, text[:i]+stray[j:j+1]+text[i:])
						replays(t, s, text[:i]+stray[j:j+1]+text[i+1:])
					}
				}
			}
		}
	}
}

func TestReplayAgreesWithTheValidatorOnSplicedRows(t *testing.T) {
	s := trained(t, defaults)
	for _, head := range shapedRows {
		for _, tail := range shapedRows {
			for i := range len(head) {
				for j := range len(tail) {
					replays(t, s, head[:i]+tail[j:])
				}
			}
		}
	}
}

func TestReplayKeepsTheLimitsOnNumerals(t *testing.T) {
	s := trained(t, defaults)
	for numeral, want := range map[string]bool{
		"0." + strings.Repeat("1", 998): true, "0." + strings.Repeat("1", 999): false,
		"1e308": true, "1e309": false, "NaN": false, "1234567890123456.12345678": true, "1234567890123456.": false,
		"-0.5": true, "-": false, "-01": false, "--1": false, "-.5": false, "-0.12345678901234567": true, "0.12345678901234567.": false,
	} {
		assert.Equal(t, want, replays(t, s, strings.Replace(shapedRows[0], "1", numeral, 1)), "%.30s", numeral)
	}
}

func TestKeysStayFixedInAnObjectThatMayHaveAWantedOne(t *testing.T) {
	s := newScanner(defaults)
	for i := range 5 * maxNewKeyRows {
		s.One(`{"b":{"k` + strconv.Itoa(i) + `":1}}`)
	}
	assert.False(t, replays(t, &s, `{"b":{"c":1}}`))
}
