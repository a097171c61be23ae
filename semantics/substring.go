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
		holds, operand = folding(holds), string(AppendFolded(nil, operand))
	}
	return func(v Value, _ *time.Time) Truth {
		return v.unlessBad(v.form == formString && holds(v.text(), operand))
	}
}

var foldBuffers = sync.Pool{New: func() any { return new([]byte) }}

func folding(holds func(s, operand string) bool) func(s, folded string) bool {
	return func(s, folded string) bool {
		buffer := foldBuffers.Get().(*[]byte)
		defer foldBuffers.Put(buffer)
		*buffer = AppendFolded((*buffer)[:0], s)
		return holds(jsontext.AsString(*buffer), folded)
	}
}
