package scan

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/jsontext"
)

var defaults = Options{MaxRowBytes: 64 << 20, MaxDepth: 512}

// newScanner locates a, b and b.c.
func newScanner(options Options) Scanner {
	keys := new(jsontext.Keys)
	keys.Add("a")
	keys.Add("b").Add("c")
	s := NewScanner(options, keys)
	s.Shapes = new(Shapes)
	return s
}

func TestOne(t *testing.T) {
	s := newScanner(Options{MaxRowBytes: 16, MaxDepth: 3})
	for range 5 { // later rounds meet learned shapes
		for _, c := range []struct{ reason, text, row, problem string }{
			{"a BOM and white space are dropped", bom + " {\"a\":1}\r\n", `{"a":1}`, ""},
			{"nothing", " ", "", "not a JSON object"},
			{"an array", "[{}]", "", "not a JSON object"},
			{"two rows", "{}{}", "", "more text"},
			{"a cut row, which the next must not continue", `{"a":`, "", "cut short"},
			{"at the size limit", `{"a":"12345678"} `, `{"a":"12345678"}`, ""},
			{"past it", `{"a":"123456789"}`, "", "MaxRowBytes"},
			{"at the depth limit", `{"a":[[]]}`, `{"a":[[]]}`, ""},
			{"past it", `{"a":[[[]]]}`, "", "MaxDepth"},
			{"NaN", `{"a":NaN}`, "", "Lenient"},
			{"a stray byte", "{\"a\":\"\xff\"}", "", "Lenient"},
		} {
			row, problem := s.One(c.text)
			assert.Equal(t, c.row, row, c.reason)
			assert.Equal(t, c.problem == "", problem == nil, c.reason)
			assert.Contains(t, fmt.Sprint(problem), c.problem, c.reason)
		}
	}
}
