package semantics

import (
	"strings"
	"sync"
	"time"

	"github.com/winnow/winnow/internal/jsontext"
)

func stringTest(op Op, operand string, ignoreCase bool) Judge {
	holds := strings.Contains
	switch op {
	case StartsWith:
		holds = strings.HasPrefix
	case EndsWith:
		holds = strings.HasSuffix
	}
	if ignoreCase {
		holds, operand = rewriting(AppendFolded, holds), string(AppendFolded(nil, operand))
	}
	return func(v Value, _ *time.Time) Truth {
		return v.unlessBad(v.form == formString && holds(v.text(), operand))
	}
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// rewriting returns a test of what rewrite makes of a string.
func rewriting(rewrite func([]byte, string) []byte, holds func(s, operand string) bool) func(s, operand string) bool {
	return func(s, operand string) bool {
		buffer := buffers.Get().(*[]byte)
		defer buffers.Put(buffer)
		*buffer = rewrite((*buffer)[:0], s)
		return holds(jsontext.AsString(*buffer), operand)
	}
}
