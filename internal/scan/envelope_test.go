package scan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/jsontext"
)

// envelopeSplitter takes its rows from a.b.
func envelopeSplitter(options Options) Splitter {
	keys := new(jsontext.Keys)
	s := *NewEnvelopeSplitter(options, keys, &Envelope{Rows: keys.Add("a").Add("b"), Inner: NewScanner(options, new(jsontext.Keys))})
	s.Shapes, s.Envelope.Inner.Shapes = new(Shapes), new(Shapes)
	return s
}

func splitEnvelopes(options Options, input string, size int) (all []string) {
	for _, e := range splitWith(envelopeSplitter(options), input, size) {
		if e.kind == Row {
			all = append(all, fmt.Sprint(e.line, ":", e.column, e.text))
		} else {
			all = append(all, map[Event]string{BadRow: "bad: ", Broken: "broken: "}[e.kind]+e.problem.Cause)
		}
	}
	return all
}

func TestEnvelopesHoweverTheyAreCut(t *testing.T) {
	reply, short := Options{Reply: true, MaxRowBytes: 50, MaxDepth: 4}, Options{MaxRowBytes: 24, MaxDepth: 4}
	for _, c := range []struct {
		reason      string
		options     Options
		input, want string
	}{
		{"a reply streams", reply, "{\"b\":[{}],\"a\":{\"b\":[{\"x\":1},\n {}],\"n\":12}}\n{\"a\":{\"b\":[{}]}}", `1:21{"x":1} 2:2{} 3:12{}`},
		{"what is no array at the path is held", reply, `{"a":{"b":{}}} {"a":[{"b":[]}]}`, `1:1{"a":{"b":{}}} 1:16{"a":[{"b":[]}]}`},
		{"a bad element costs itself", reply, `{"a":{"b":[null,{"x":[[[[]]]]},{}]}}`, `bad: the element is not a JSON object bad: the JSON nests more than 4 levels deep 1:32{}`},
		{"the end is validated", reply, `{"a":{"b":[{}]},"c":tru}`, `1:12{} broken: the object around the rows is broken: unexpected 't' in JSON`},
		{"and must come", reply, `{"a":{"b":[{}]}`, `1:12{} broken: the object around the rows is broken: the JSON is cut short`},
		{"and is bounded", reply, `{"a":{"b":[]},"c":"` + strings.Repeat("x", 50) + `"}`, `broken: the object around the rows is broken: the row is longer than 50 bytes`},
		{"a broken reply is no bad row", reply, `{"a":x}`, `broken: unexpected 'x' in JSON`},
		{"a short envelope is held", short, `{"a":{"b":[{}]}}`, `1:1{"a":{"b":[{}]}}`},
		{"also with an element past a limit", short, `{"a":{"b":[1e999,[[]]]}}`, `1:1{"a":{"b":[1e999,[[]]]}}`},
		{"a cut one gives its whole elements", short, "{\"a\":{\"b\":[{}\n{}", `1:12{} bad: an array of rows is cut short before this line 2:1{}`},
		{"and the next is none of them", short, "{\"a\":{\"b\":[\n{\"a\":1}\n{}", `bad: an array of rows is cut short before this line 2:1{"a":1} 3:1{}`},
		{"even at the end", Options{MaxRowBytes: 99, MaxDepth: 4}, "{\"a\":{\"b\":[\n{},\n{\"a\":{\"b\":[]}}", `2:1{} bad: an array of rows is cut short before this line 3:1{"a":{"b":[]}}`},
		{"where an element may be", short, "{\"a\":{\"b\":[\n{},\n{}", `2:1{} 3:1{} bad: the array of rows is broken: the JSON is cut short`},
		{"a cut after the rows costs no other", short, "{\"a\":{\"b\":[{}],\"c\":\n{}\n{}", `1:12{} bad: the object around the rows is broken: unexpected '{' in JSON 2:1{} 3:1{}`},
		{"a whole envelope ends the cut one", short, "{\"a\":{\"b\":[\n{\"a\":{\"b\":1}}\n{}]}", `bad: an array of rows is cut short before this line 2:1{"a":{"b":1}} bad: the text is part of a row that is broken or cut`},
		{"even the first", short, "{\"a\":{\"b\":[\n{}", `2:1{} bad: the array of rows is broken: the JSON is cut short`},
		{"text after an element", short, "{\"a\":{\"b\":[\n{},\n{}\nx", `2:1{} 3:1{} bad: an array of rows is cut short before this line bad: the text is not a JSON object`},
		{"many blanks after one", short, "{\"a\":{\"b\":[\n{}" + strings.Repeat(" ", 300) + "]}}", `2:1{}`},
		{"an error in the only line fails the input", short, `{"a":{"b":[{},x,{}]}}`, `1:12{} broken: the array of rows is broken: unexpected 'x' in JSON`},
		{"but not in a log", short, "{\"a\":{\"b\":[{},x,{}]}}\n{}", `1:12{} bad: the array of rows is broken: unexpected 'x' in JSON 2:1{}`},
		{"a long one streams", short, `{"a":{"b":[{},{"x":1234},{}]}}`, `1:12{} 1:15{"x":1234} 1:26{}`},
		{"when a later key cannot win", short, `{"a":{"b":[{},{},{},{},{}],"b":1}}`, `1:12{} 1:15{} 1:18{} 1:21{} 1:24{} broken: the object around the rows is broken: it has the key of the rows twice`},
	} {
		for size := 1; size <= len(c.input); size++ {
			require.Equal(t, c.want, strings.Join(splitEnvelopes(c.options, c.input, size), " "), "%s, in chunks of %d", c.reason, size)
		}
	}
}
