package scan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/jsontext"
)

// envelopeSplitter takes its rows from a.b.
func envelopeSplitter(options Options) Splitter {
	keys := new(jsontext.Keys)
	s := Splitter{Envelope: &Envelope{Rows: keys.Add("a").Add("b"), Inner: NewScanner(options, new(jsontext.Keys))}, Scanner: NewScanner(options, keys)}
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
		{"a short envelope is held", short, "{\"a\":{\"b\":[{}]}}\n{\"a\":{\"b\":[{}\n{}", `1:1{"a":{"b":[{}]}} bad: unexpected '{' in JSON, 1 line(s) further on 3:1{}`},
		{"a long one streams", short, `{"a":{"b":[{},{"x":1234},{}]}}`, `1:12{} 1:15{"x":1234} 1:26{}`},
		{"when a later key cannot win", short, `{"a":{"b":[{},{},{},{},{}],"b":1}}`, `1:12{} 1:15{} 1:18{} 1:21{} 1:24{} broken: the object around the rows is broken: it has the key of the rows twice`},
	} {
		for size := 1; size <= len(c.input); size++ {
			assert.Equal(t, c.want, strings.Join(splitEnvelopes(c.options, c.input, size), " "), "%s, in pieces of %d", c.reason, size)
		}
	}
}
