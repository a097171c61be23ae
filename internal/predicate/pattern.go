package predicate

import (
	"fmt"
	"io"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf16"

	"github.com/winnow/winnow/internal/automaton"
	"github.com/winnow/winnow/internal/lazyregexp"
	"github.com/winnow/winnow/semantics"
)

// MaxInstructions bounds the compiled size of the patterns in one condition.
const MaxInstructions = 20_000

// ErrPatternSize reports patterns that compile to more than MaxInstructions.
var ErrPatternSize = fmt.Errorf("the patterns compile to more than %d instructions", MaxInstructions)

// bytesPerInstruction makes long patterns count towards MaxInstructions whatever they
// compile to, since some take quadratic time to parse.
const bytesPerInstruction = 4

// A compiled pattern is one that is within the limits on size.
type compiled struct {
	re           *regexp.Regexp // it may have an extra group in front
	program      *syntax.Prog
	names        []string // of the groups, after "" for the whole match
	instructions int
	literal      Literal
}

func compile(pattern string, ignoreCase bool) (*compiled, error) {
	flags, prefix := syntax.Perl, ""
	if ignoreCase {
		flags, prefix = flags|syntax.FoldCase, "(?i)"
	}
	// Parsing or compiling a huge pattern just to measure it would be slow.
	least := len(pattern) / bytesPerInstruction
	if least > MaxInstructions {
		return nil, ErrPatternSize
	}
	surcharge := classSurcharge(prefix + pattern)
	if surcharge > MaxInstructions {
		return nil, ErrPatternSize
	}
	parsed, err := syntax.Parse(pattern, flags)
	if err != nil {
		return nil, badPattern(err)
	}
	if leastInstructions(parsed) > MaxInstructions {
		return nil, ErrPatternSize
	}
	program, _ := syntax.Compile(parsed.Simplify()) // it has no error to return
	if copiesMuch(program) || slices.ContainsFunc(program.Inst, isSurrogate) {
		prefix = "()" + prefix
	}
	re, err := regexp.Compile(prefix + pattern)
	return &compiled{
		re: re, program: program, names: parsed.CapNames(),
		instructions: max(len(program.Inst)+surcharge, least), literal: longestLiteral(parsed),
	}, err
}

func badPattern(err error) error {
	return fmt.Errorf("bad pattern: %.200q", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
}

func (t *Test) bindPattern(pattern string, ignoreCase bool) error {
	c, err := compile(pattern, ignoreCase)
	if err != nil {
		return err
	}
	t.pattern = c.re
	t.Instructions = c.instructions
	t.Literal = c.literal
	m := newMatcher(c.re, c.program, t.Literal)
	t.Predicate = func(v semantics.Value, _ *time.Time) Truth {
		return unlessBad(v, v.Kind() == semantics.KindString && m.matches(v.Str()))
	}
	return nil
}

// A Pattern finds its matches in a text, with their groups. It is safe for concurrent use.
type Pattern struct {
	// Instructions is its compiled size, which counts towards MaxInstructions.
	Instructions int
	// Names has "" for the whole match, and then the name of each group, or "" if it has none.
	Names []string

	literal     string // text that every match contains, if looking for it first may pay
	backtracker *automaton.Backtracker
	// Package regexp cannot start within a text. So later matches any one character before the pattern, for ^ and \b to see.
	first, later *regexp.Regexp
}

// maxGroups bounds the memory of package regexp, which keeps the bounds of every group for each instruction.
const maxGroups = 100

// NewPattern compiles a pattern, under the same limits as that of a test.
func NewPattern(pattern string) (*Pattern, error) {
	c, err := compile(pattern, false)
	if err != nil {
		return nil, err
	}
	if len(c.names)-1 > maxGroups {
		return nil, fmt.Errorf("the pattern has more than %d groups; write (?:...) for those that need not be kept", maxGroups)
	}
	later, err := regexp.Compile(`(?s:.)(` + pattern + `)`)
	if err != nil && strings.Contains(pattern, `\Q`) { // a quotation that is left open takes in the bracket
		later, err = regexp.Compile(`(?s:.)(` + pattern + `\E)`)
	}
	if err != nil {
		return nil, badPattern(err)
	}
	p := &Pattern{Instructions: c.instructions, Names: c.names, backtracker: automaton.NewBacktracker(c.program), first: c.re, later: later}
	if prefix, _ := c.program.Prefix(); !c.literal.IgnoreCase && len(c.literal.Text) > len(prefix) {
		p.literal = c.literal.Text
	}
	return p, nil
}

// copiesMuch reports whether the one-pass form of package regexp would take too much memory, as it
// copies the classes into each instruction. An empty group in front of the pattern prevents that form.
func copiesMuch(program *syntax.Prog) bool {
	runes := 0
	for i := range program.Inst {
		runes += len(program.Inst[i].Rune)
	}
	return runes > 30_000/len(program.Inst)
}

// isSurrogate reports whether an instruction asks for a surrogate. No character is
// one, but the one-pass form wrongly matches it with U+FFFD.
func isSurrogate(inst syntax.Inst) bool {
	return inst.Op == syntax.InstRune1 && utf16.IsSurrogate(inst.Rune[0])
}

var (
	foldFlag = lazyregexp.New(`\(\?[a-zA-Z]*i`)
	rangeEnd = lazyregexp.New(`-(?:\\x\{([[:xdigit:]]+)|([^[:ascii:]]))`)
)

// classSurcharge prices, in instructions, the classes that compile to one but
// are slow to parse: a Unicode class copies a table, and a range that ignores
// case is folded a rune at a time.
func classSurcharge(pattern string) int {
	const perUnicodeClass, runesPerInstruction = 40, 64
	total := perUnicodeClass * (strings.Count(pattern, `\p`) + strings.Count(pattern, `\P`))
	if foldFlag().MatchString(pattern) {
		for _, end := range rangeEnd().FindAllStringSubmatch(pattern, -1) {
			last, _ := strconv.ParseUint(end[1], 16, 21)
			for _, r := range end[2] {
				last = uint64(r)
			}
			total += 1 + int(min(last, lastFolded))/runesPerInstruction
		}
	}
	return total
}

// lastFolded lies past every rune that has another case.
const lastFolded = 0x1FFFF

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
	if re.Op == syntax.OpCapture {
		n += 2
	}
	return max(n, 1)
}

// Until returns a copy of the test that can be cancelled. Once stop is set,
// a long match or comparison is cut short, and its candidate is Bad.
func (t Test) Until(stop *atomic.Bool) Test {
	switch {
	case t.pattern != nil:
		t.Predicate = t.matchUntil(stop)
	case t.set != nil && (t.set.kinds[semantics.KindArray] || t.set.kinds[semantics.KindObject]):
		t.Predicate = t.set.until(stop)
	}
	return t
}

// longMatch is how many bytes times instructions may take long. Only a match from a
// reader can be stopped, but that is slower, so it is kept for such texts.
const longMatch = 1 << 23

func (t Test) matchUntil(stop *atomic.Bool) Predicate {
	whole := t.Predicate
	pattern := t.pattern
	longest := longMatch / t.Instructions
	prefix, _ := pattern.LiteralPrefix()
	return func(v semantics.Value, now *time.Time) Truth {
		switch {
		case stop.Load():
			return Bad
		case len(v.Str()) <= longest || !strings.Contains(v.Str(), prefix):
			return whole(v, now)
		}
		if isMatch := pattern.MatchReader(stoppable{strings.NewReader(v.Str()), stop}); !stop.Load() {
			return truth(isMatch)
		}
		return Bad
	}
}

type stoppable struct {
	text *strings.Reader
	stop *atomic.Bool
}

func (s stoppable) ReadRune() (rune, int, error) {
	if s.stop.Load() {
		return 0, 0, io.EOF
	}
	return s.text.ReadRune()
}
