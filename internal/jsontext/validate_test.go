package jsontext

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var samples = []string{
	`{"a":[1,-0.5e+3,true,false,null],"b":{"c":"é😀\u00e9\n","d":{}},"e":[]}`,
	"{ \"b\" :\r\n\t{ \"\\u0063\" : [ { \"c\" : 0 } ] } ,\n \"a\" : \"a long \\\"plain\\\\ string ]}\" }",
	`[[],[[10]],"\ud83d\ude00\ud800"]`, `-12.5E-10`, `"s"`, `null`,
}

// eachDamaged calls f with text and with each cut, deletion, insertion and replacement of one byte.
func eachDamaged(text string, f func(string)) {
	const stray = "{}[]\",:\\ \n\f01-+.eutN/\x00\x1f\x7f\x80\xc3\xed\xff"
	f(text)
	for i := range len(text) {
		f(text[:i])
		f(text[:i] + text[i+1:])
		for j := range len(stray) {
			f(text[:i] + stray[j:j+1] + text[i:])
			f(text[:i] + stray[j:j+1] + text[i+1:])
		}
	}
}

// validator locates a, b and b.c, in that order.
func validator() *Validator {
	v := &Validator{Keys: new(Keys), MaxDepth: MaxDepth}
	v.Keys.Add("a")
	v.Keys.Add("b").Add("c")
	v.Reset()
	return v
}

func TestCheckAgreesWithEncodingJSON(t *testing.T) {
	for _, sample := range samples {
		eachDamaged(sample, func(text string) {
			valid := json.Unmarshal([]byte(text), new(any)) == nil && utf8.ValidString(text)
			value, problem := Check(text)
			require.Equal(t, valid, problem == "", "%q: %s", text, problem)
			if valid {
				require.Equal(t, strings.TrimSpace(text), value)
			}
		})
	}
}

func TestPausingChangesNothing(t *testing.T) {
	for _, sample := range samples {
		eachDamaged(sample, func(text string) {
			whole, chunks := validator(), validator()
			wantEnd, want := whole.Run(text)
			end, got := 0, Incomplete
			for n := 0; n <= len(text) && got == Incomplete; n++ {
				end, got = chunks.Run(text[:n])
			}
			require.Equal(t, []any{wantEnd, want, whole.Offsets}, []any{end, got, chunks.Offsets}, "%q", text)
		})
	}
}

func TestProblemsAndLimits(t *testing.T) {
	deep := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	for text, want := range map[string]string{
		deep(512): "", deep(513): "more than 512 levels",
		strings.Repeat("[", 512) + "{}": "more than 512 levels",
		"0." + strings.Repeat("1", 998): "", "0." + strings.Repeat("1", 999): "longer than 1000",
		"1.7976931348623157e308": "", "-1.8e308": "beyond the range", "1e-999": "",
		strings.Repeat("9", 308): "", strings.Repeat("9", 309): "beyond the range",
		strings.Repeat("9", 250) + "e99": "beyond the range",
		`{"a":`:                          "cut short", "\"a\n": "end of a line", "\"\t\"": "control character", `"\x"`: "invalid escape",
		"[NaN]": "NaN and Infinity", "\"\xed\xa0\x80\"": "0xED is not UTF-8", "[1,]": "unexpected ']'", "é": "unexpected byte 0xC3",
	} {
		_, problem := Check(text)
		assert.Contains(t, problem, want, "%.30q", text)
		assert.Equal(t, want == "", problem == "", "%.30q", text)
	}
}

func TestLenient(t *testing.T) {
	for text, want := range map[string]Problem{
		"[NaN,Infinity,-Infinity,\"\xff\xc3\"]": OK, "[nan]": Unexpected, "[-NaN]": Unexpected, "[1e999]": HugeNumeral,
	} {
		v := validator()
		v.Lenient = true
		_, got := v.Run(text)
		assert.Equal(t, want, got, "%q", text)
	}
}

func TestOneLineRefusesALineBreak(t *testing.T) {
	v := validator()
	v.OneLine = true
	at, problem := v.Run("[1,\n2]")
	assert.Equal(t, []any{3, Unexpected}, []any{at, problem})
}

func TestAScanGoesOnPastLimitsAndForgetsItsText(t *testing.T) {
	text := "{\"a\":[[\"\xff\",1e999]],\"b\":0." + strings.Repeat("1", 1100) + "}"
	v := validator()
	v.MaxDepth = 2
	var met []Problem
	for held := ""; !slices.Contains(met, OK); {
		if _, problem := v.Run(held); problem == Incomplete {
			held, text = held[v.Forget():]+text[:1], text[1:]
		} else {
			require.True(t, problem == OK || problem.Passable())
			met = append(met, problem)
		}
	}
	assert.Equal(t, []Problem{TooDeep, BadUTF8, HugeNumeral, LongNumeral, OK}, met)
	assert.Empty(t, text)
	assert.Empty(t, v.closers)
}

func BenchmarkValidator(b *testing.B) {
	for _, n := range []int{1, 1000} {
		text, v := `{"a":[`+strings.Repeat(samples[0]+",", n)+`0]}`, validator()
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				v.Reset()
				v.Run(text)
			}
		})
	}
}
