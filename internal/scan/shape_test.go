package scan

import (
	"encoding/json"
	"reflect"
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
	`{"#":false,"a":"\u00e9\"\\","b":{"#":{"c":[]},"c":-0.5E+10,"c#":"y"},"a key that takes three vectors to compare, which few do, but some may":1}`,
}

func trained(t testing.TB, options Options) *Scanner {
	t.Helper()
	s := newScanner(options)
	for i, row := range slices.Repeat(shapedRows, 2*maxNewKeyRowsIfRead) {
		_, problem := s.One(strings.ReplaceAll(row, "#", strconv.Itoa(i)))
		require.Nil(t, problem)
	}
	return &s
}

// replays reports whether the fast path takes text. If so, the Validator and encoding/json must agree with it.
// So must the replay with vector instructions, either way.
func replays(t *testing.T, s *Scanner, text string) bool {
	t.Helper()
	var offsets, byVectors jsontext.Offsets
	offsets.Reset(s.validator.Keys)
	byVectors.Reset(s.validator.Keys)
	size := s.Shapes.replay(text, &offsets, s.options.Lenient, nil)
	s.window.forget()
	got := s.Shapes.replay(text, &byVectors, s.options.Lenient, s.window)
	if len(text) < 16 { // only vectors take so short a text
		size, offsets = got, byVectors
	}
	if got != size || size > 0 && !reflect.DeepEqual(offsets, byVectors) {
		require.Equal(t, []any{size, offsets}, []any{got, byVectors}, "with vectors: %q", text)
	}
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

func TestReplayAgreesWithTheValidatorOnEachByteInEachPlace(t *testing.T) {
	s := trained(t, defaults)
	for _, row := range shapedRows {
		for i := range len(row) {
			for c := range 256 {
				replays(t, s, row[:i]+string([]byte{byte(c)})+row[i+1:])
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
		"-0.5": true, "-": false, "-01": false, "--1": false, "1e": false, "1e+": false, "1e/1": false, "1E-07": true, "1.e1": false, strings.Repeat("9", 56) + "e99": true,
		strings.Repeat("9", 250) + "e99": false, "-.5": false, "-0.12345678901234567": true, "0.12345678901234567.": false,
	} {
		assert.Equal(t, want, replays(t, s, strings.Replace(shapedRows[0], "1", numeral, 1)), "%.30s", numeral)
	}
}

func TestNewKeysAreDataButWantedOnesAreNot(t *testing.T) {
	s := newScanner(defaults)
	for i := range 2 * maxNewKeyRowsIfRead {
		s.One(`{"b":{"k` + strconv.Itoa(i) + `":1}}`)
	}
	for key, want := range map[string]bool{"new": true, "cc": true, "é": true, "": true, strings.Repeat("k", 99): true, "c": false, `\u0063`: false} {
		assert.Equal(t, want, replays(t, &s, `{"b":{"`+key+`":1}}    `), key)
	}
	s.One(`{"b":{"c":1}}`)
	assert.True(t, replays(t, &s, `{"b":{"c":2}}    `), "a wanted key is learned, though new keys came first")
}

// afterString returns a shaped row in which a string is longer by some bytes, which moves all that follows it.
func afterString(row string, length int) string {
	return strings.Replace(row, `:"`, `:"`+strings.Repeat("x", length), 1)
}

// windowBytes is the size of a window, where there are any.
const windowBytes = 8 << 10

func TestReplayGoesOnWhereverAWindowEnds(t *testing.T) {
	s := trained(t, defaults)
	for _, row := range shapedRows {
		for length := windowBytes - len(row); length <= windowBytes; length++ {
			require.True(t, replays(t, s, afterString(row, length)), "%d more bytes in %s", length, row)
		}
	}
}

// FuzzReplay holds both replays to the Validator, on a learned row that has been patched.
func FuzzReplay(f *testing.F) {
	for i, patch := range []string{"", `\u00E9`, "-0.1e+1", "null", "é", `"`, `,"a":1`, "\x00"} {
		f.Add(uint8(i), patch, uint8(6*i), uint8(i%3), uint16(windowBytes-10*i), false)
		f.Add(uint8(i), patch, uint8(5), uint8(1), uint16(0), true)
	}
	lenient := defaults
	lenient.Lenient = true
	scanners := map[bool]*Scanner{false: trained(f, defaults), true: trained(f, lenient)}
	f.Fuzz(func(t *testing.T, which uint8, patch string, at, cut uint8, length uint16, isLenient bool) {
		row := shapedRows[int(which)%len(shapedRows)]
		start := int(at) % len(row)
		row = row[:start] + patch + row[min(start+int(cut), len(row)):]
		replays(t, scanners[isLenient], row)
		replays(t, scanners[isLenient], afterString(row, int(length)%(windowBytes+1)))
	})
}
