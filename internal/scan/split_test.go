package scan

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type event struct {
	kind         Event
	line, column int
	text         string
	problem      Problem
}

// split feeds the input in chunks of a size.
func split(options Options, input string, size int) []event {
	return splitWith(Splitter{Scanner: newScanner(options)}, input, size)
}

func splitWith(s Splitter, input string, size int) (events []event) {
	s.CanWait = true
	for final := false; !final && !isBroken(events); {
		n := min(size, len(input))
		final = n == 0
		events, input = append(events, drain(&s, input[:n], final)...), input[n:]
	}
	return events
}

// drain feeds s more text, and returns the events that it then has.
func drain(s *Splitter, more string, final bool) []event {
	s.Feed(s.Rest()+more, final)
	return eventsOf(s)
}

// drainBefore is drain for text that goes on with a known byte.
func drainBefore(s *Splitter, more string, next byte) []event {
	s.Feed(s.Rest()+more, false)
	s.Foresee(next)
	return eventsOf(s)
}

func eventsOf(s *Splitter) (events []event) {
	for !isBroken(events) {
		e := event{kind: s.Next()}
		e.line, e.column = s.Line, s.Column
		switch e.kind {
		case Drained:
			return events
		case Row:
			e.text = s.Text
		default:
			e.problem = *s.Problem
		}
		events = append(events, e)
	}
	return events
}

func isBroken(events []event) bool { return len(events) > 0 && events[len(events)-1].kind == Broken }

type splitCase struct{ reason, input, want string }

// checkSplits wants each event as its line and then the row, bad or broken, however the input is cut.
func checkSplits(t *testing.T, options Options, cases []splitCase) {
	t.Helper()
	for _, c := range cases {
		whole := split(options, c.input, len(c.input))
		var got []string
		for _, e := range whole {
			got = append(got, fmt.Sprint(e.line, ":", e.text, map[Event]string{BadRow: "bad", Broken: "broken"}[e.kind]))
		}
		assert.Equal(t, c.want, strings.Join(got, " "), c.reason)
		for size := 1; size < min(len(c.input), 40); size++ {
			require.Equal(t, whole, split(options, c.input, size), "%s, in chunks of %d", c.reason, size)
		}
	}
}

func TestRowsAndRecovery(t *testing.T) {
	checkSplits(t, defaults, []splitCase{
		{"no input", "", ""},
		{"blank lines, CRLF and no last newline", "{}\r\n\r\n {\"a\":1}", `1:{} 3:{"a":1}`},
		{"any white space or none", "{}{} {\n}\n{}", "1:{} 1:{} 1:{\n} 3:{}"},
		{"a BOM starts any line", bom + "{}\n" + bom + "{}", "1:{} 2:{}"},
		{"but stands nowhere else", "{}" + bom + "{}", "1:{} 1:bad"},
		{"half a BOM", "\xEF\xBB", "1:bad"},
		{"junk costs the rest of its line", "{} x {}\n{}", "1:{} 1:bad 2:{}"},
		{"a scalar is no row", "1\n\n\"s\"\n{}", "1:bad 3:bad 4:{}"},
		{"a line cut in a string", "{\"a\":\"x\n{}", "1:bad 2:{}"},
		{"a line cut where the next could continue it", "{\"a\":\n{\"b\":1}\n{}", `1:bad 2:{"b":1} 3:{}`},
		{"the inside of a broken row is no row", "{\"a\":[\n {\"b\":1},\n x]}\n{}", "1:bad 2:bad 3:bad 4:{}"},
		{"a row that ends where an attempt failed may span lines", "{\"a\":\n{\"b\":\n1}\nx", "1:bad 2:{\"b\":\n1} 4:bad"},
		{"a row after the failure may span lines", "{\"a\":1\n{\n}", "1:bad 2:{\n}"},
		{"a cut last row", "{}\n{\"a\":1", "1:{} 2:bad"},
		{"a bracket that opens no rows", "[INFO] up\n[1]\n[{x}]\n[", "1:bad 2:bad 3:bad 4:bad"},
	})
}

func TestSkipPrefix(t *testing.T) {
	options := defaults
	options.SkipPrefix = true
	checkSplits(t, options, []splitCase{
		{"up to the first object", "web-1 | {\"a\":1}\n{}", `1:{"a":1} 2:{}`},
		{"the prefix may hold brackets", "[INFO] {main} {\"a\":1}\n{x} {\"a\":2}", `1:{"a":1} 2:{"a":2}`},
		{"a line with no object", "starting\nx {\"a\":1}", `1:bad 2:{"a":1}`},
		{"the object may be spaced", `x { "a":1,"b":{"c":2} }`, `1:{ "a":1,"b":{"c":2} }`},
		{"or span lines", "x {\n \"a\":{\"c\":2}\n}", "1:{\n \"a\":{\"c\":2}\n}"},
		{"a broken first object is not passed over", `x { "a":y,"b":{"c":2} }`, "1:bad"},
		{"the tail of a split line", "F x\",\"b\":{\"c\":2}}\nF {\"c\":2}]}", "1:bad 2:bad"},
		{"and its middle", "P x\",\"b\":{\"c\":2}\nP [{\"c\":2}\nP },{\"c\":2}\nP b\": {\"c\":2}", "1:bad 2:bad 3:bad 4:bad"},
		{"a quoted phrase is no key", `GET "/a": {"a":1}`, `1:{"a":1}`},
		{"also after padding", `INFO  "got": {"a":1}`, `1:{"a":1}`},
		{"a comma in a line of text costs no padded row", "a, b,\nINFO  {\"a\":1}", `1:bad 2:{"a":1}`},
		{"a middle that is one object", "P {\"a\":\nP {\"b\":2},\nF \"c\":1}", "1:bad 2:bad 3:bad"},
		{"a prefix may be padded", "x\nINFO  {\"a\":1}\nx\nOK    {\"a\":2}", `1:bad 2:{"a":1} 3:bad 4:{"a":2}`},
		{
			"the inside of a prefixed row", "a | {\na |   \"b\": {\"c\":1},\na |   \"d\": [\nb | {\"e\":1}\na |     {\"c\":2}\na |   ]\na | }",
			`1:bad 2:bad 3:bad 4:{"e":1} 5:bad 6:bad 7:bad`,
		},
		{"only a line's start is a prefix", `{"a":1} x {"a":2}`, `1:{"a":1} 1:bad`},
	})
}

func TestProblemsSayWhatWouldHelp(t *testing.T) {
	for input, want := range map[string]string{
		`web | {"a":1}`: "SkipPrefix", `{"a":NaN}`: "Lenient", "\xFF\xFE{\x00": "UTF-16", "\x1F\x8B\x08": "gzip",
		"x\n {\"a\":1}": "first column", `{"a":"\x22"}`: "escape=json", `{"a":1}}`: "part of a row", `{"a":1}"`: "part of a row",
	} {
		events := split(defaults, input, 1)
		assert.Contains(t, fmt.Sprint(events[len(events)-1].problem), want)
	}
	assert.Empty(t, split(defaults, `1,"b":{"a":1}}`, 1)[0].problem.Fix, "SkipPrefix would not take that object")
	assert.Equal(t, 7, split(defaults, ` {"a":x}`, 1)[0].column, "the byte that cannot continue the row")
}

func TestCuttingTheInputChangesNothing(t *testing.T) {
	tokens := []string{
		`{"a":1}`, `{"a":1}`, "{\"b\":{\"c\":\"é\"}}\n", `{"a":`, `{"`, "{", "}", "[", "[", "]", ",", ",", "\n", "\n", "\n", " ", "        ",
		"x", `"`, `\`, "1", "1e999", "NaN", "\xff", bom, "\x00", "\x1E", "\n {}", "\n{}", "[{},", "null", "t",
	}
	parameters := gopter.DefaultTestParametersWithSeed(1)
	parameters.MinSuccessfulTests, parameters.MaxSize = 10_000, 16
	properties := gopter.NewProperties(parameters)
	properties.Property("the same events", prop.ForAll(func(picks []int, size, limit int, lenient, prefix bool) string {
		options, input := Options{Lenient: lenient, SkipPrefix: prefix, MaxRowBytes: limit, MaxDepth: 3}, ""
		for _, i := range picks {
			input += tokens[i]
		}
		whole, cut := split(options, input, len(input)), split(options, input, size)
		if !slices.Equal(whole, cut) || slices.ContainsFunc(whole, func(e event) bool { return e.kind == Row && !lenient && !json.Valid([]byte(e.text)) }) {
			return fmt.Sprintf("%q gives %+v, and in chunks %+v", input, whole, cut)
		}
		return ""
	}, gen.SliceOf(gen.IntRange(0, len(tokens)-1)), gen.IntRange(1, 7), gen.OneConstOf(7, 8, 12, 1000), gen.Bool(), gen.Bool()))
	properties.TestingRun(t)
}

func TestARowIsHandedOnBeforeMoreInput(t *testing.T) {
	for _, input := range []string{`{"a":1}`, `[{"a":1}`} {
		s := Splitter{Scanner: newScanner(defaults)}
		s.Feed(input, false)
		assert.Equal(t, Row, s.Next(), input)
		assert.Equal(t, []int{5, 6, 0, 0, 0, 0}, s.Offsets().Bounds)
	}
}

func TestARowAfterACutOneWaitsForItsNextByte(t *testing.T) {
	s := Splitter{Scanner: newScanner(defaults)}
	assert.Len(t, drain(&s, "{\"a\":{}\n{}", false), 1)
	assert.Equal(t, BadRow, drain(&s, "}\n", false)[0].kind)
}

func BenchmarkSplitter(b *testing.B) {
	for _, rows := range []int{10, 10_000} {
		input, s := strings.Repeat(shapedRows[0]+"\n", rows), Splitter{Scanner: newScanner(defaults)}
		b.Run(strconv.Itoa(rows), func(b *testing.B) {
			b.SetBytes(int64(len(input)))
			b.ReportAllocs()
			for b.Loop() {
				s.Restart(Layout{}, 0)
				s.Feed(input, true)
				for s.Next() == Row {
					continue
				}
			}
		})
	}
}
