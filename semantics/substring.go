package semantics

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"time"

	"github.com/winnow/winnow/internal/jsontext"
)

// MaxInstructions bounds the compiled size of the patterns in one condition.
const MaxInstructions = 20_000

// ErrPatternSize reports patterns that compile to more than MaxInstructions.
var ErrPatternSize = fmt.Errorf("the patterns compile to more than %d instructions", MaxInstructions)

func stringTest(op Op, operand string, ignoreCase bool) (test judge, instructions int, err error) {
	if op == Matches {
		return patternTest(operand, ignoreCase)
	}
	holds := strings.Contains
	switch op {
	case StartsWith:
		holds = strings.HasPrefix
	case EndsWith:
		holds = strings.HasSuffix
	}
	if ignoreCase {
		holds, operand = folding(holds), string(appendFolded(nil, operand))
	}
	return func(v Value, _ *time.Time) Truth {
		return v.unlessBad(v.form == formString && holds(v.text(), operand))
	}, 0, nil
}

var foldBuffers = sync.Pool{New: func() any { return new([]byte) }}

func folding(holds func(s, operand string) bool) func(s, folded string) bool {
	return func(s, folded string) bool {
		buffer := foldBuffers.Get().(*[]byte)
		defer foldBuffers.Put(buffer)
		*buffer = appendFolded((*buffer)[:0], s)
		return holds(jsontext.AsString(*buffer), folded)
	}
}

func patternTest(pattern string, ignoreCase bool) (test judge, instructions int, err error) {
	flags, prefix := syntax.Perl, ""
	if ignoreCase {
		flags, prefix = flags|syntax.FoldCase, "(?i)"
	}
	parsed, err := syntax.Parse(pattern, flags)
	if err != nil {
		return nil, 0, fmt.Errorf("bad pattern: %q", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	// Compiling a huge pattern just to measure it would be slow.
	if leastInstructions(parsed) > MaxInstructions {
		return nil, 0, ErrPatternSize
	}
	program, _ := syntax.Compile(parsed.Simplify()) // it has no error to return
	re, err := regexp.Compile(prefix + pattern)
	return func(v Value, _ *time.Time) Truth {
		return v.unlessBad(v.form == formString && re.MatchString(v.text()))
	}, len(program.Inst), err
}

// leastInstructions is a lower bound on the compiled size of re.
func leastInstructions(re *syntax.Regexp) int {
	if re.Op == syntax.OpLiteral {
		return len(re.Rune)
	}
	n := 0
	for _, sub := range re.Sub {
		n += leastInstructions(sub)
	}
	if re.Op == syntax.OpRepeat && re.Max >= 0 {
		n *= re.Max
	} else if re.Op == syntax.OpRepeat {
		n *= max(re.Min, 1)
	}
	if len(re.Sub) == 0 && re.Op != syntax.OpEmptyMatch {
		return 1
	}
	return n
}
