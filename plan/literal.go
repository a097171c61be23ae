package plan

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/semantics"
)

// value takes a value that is written out. level is how deep it stands inside a value that is compared whole,
// and is -1 for a stored list of in, whose members are operands themselves.
func (p *parser) value(level int) any {
	start := p.Skip()
	switch {
	case p.AtString():
		return p.Quoted()
	case p.Symbol("["):
		elements := []any{}
		p.sequence("]", func() { elements = append(elements, p.value(level+1)) })
		return elements
	case p.Symbol("{"):
		members := map[string]any{}
		p.sequence("}", func() {
			key := p.Quoted()
			p.Expect(":")
			members[key] = p.value(level + 1)
		})
		return members
	case p.Keyword("true"):
		return true
	case p.Keyword("false"):
		return false
	case p.Keyword("null"):
		return nil
	case p.Keyword("NaN"):
		return math.NaN()
	case p.Keyword("Infinity"):
		return math.Inf(1)
	case p.Keyword("-Infinity"):
		return math.Inf(-1)
	case p.AtNumber():
		n, _ := p.Number().Any()
		return n
	case p.Call("datetime"):
		return p.datetime()
	}
	word := p.PeekWord()
	if head, _, _ := strings.Cut(word, "-"); strings.EqualFold(head, "now") {
		if level > 0 {
			p.FailAt(start, "%v", errNestedNow)
			return nil
		}
		p.Pos += len(head)
		return p.now()
	}
	if word != "" {
		fix := fmt.Sprintf("%s is not a value; for a string, write it in quotes: %[1]q", p.tokenAround(start))
		if p.onRight && level == 0 {
			fix += "; for a field, put a dot before it: ." + syntax.Brief(word, 40)
		}
		p.FailAt(start, "%s", fix)
	}
	p.Expected("a value")
	return nil
}

func (p *parser) sequence(closer string, element func()) {
	p.Nest()
	if p.Peek() != closer[0] {
		for more := p.Err == nil; more; more = p.Symbol(",") {
			element()
		}
	}
	p.Unnest()
	p.Expect(closer)
}

// now takes the offset after that word. In an expression, one that is no part of the word is arithmetic.
func (p *parser) now() Now {
	switch {
	case p.Adjacent("-"), p.firstSyntax && p.Symbol("-"):
		return Now{-p.Duration()}
	case p.firstSyntax && p.Symbol("+"):
		return Now{p.Duration()}
	}
	return Now{}
}

func (p *parser) datetime() any {
	start := p.Skip()
	text := semantics.String(p.Quoted())
	t := semantics.Clock{}.Read(text)
	if t.Kind() != semantics.KindTime {
		p.FailAt(start, "%s is not a time", text.Describe())
	}
	p.Expect(")")
	operand, _ := t.Any()
	return operand
}

func (l Literal) print(p *printer) {
	if d, isDuration := l.Value.(time.Duration); isDuration {
		p.put(syntax.FormatDuration(d))
		p.beyondJSON = true
		return
	}
	p.operand(l.Value)
}

func (p *printer) operand(operand any) {
	elements, isList := operand.([]any)
	if !isList {
		p.element(operand)
		return
	}
	p.put("[")
	separated(p, elements, ", ", (*printer).element)
	p.put("]")
}

func (p *printer) element(element any) {
	now, isNow := element.(Now)
	switch v := semantics.Of(element); {
	case isNow && now.Offset < 0:
		p.put("now-", syntax.FormatDuration(-now.Offset))
	case isNow && now.Offset > 0:
		p.put("now+", syntax.FormatDuration(now.Offset))
	case isNow:
		p.put("now")
	case v.Check() != nil:
		p.put("<no JSON form>")
	default:
		p.value(v)
		return
	}
	p.beyondJSON = true
}

func (p *printer) value(v semantics.Value) {
	switch v.Kind() {
	case semantics.KindString:
		p.quoted(v.Str())
	case semantics.KindTime:
		p.put(`datetime("`, semantics.ReadText(v).Str(), `")`)
		p.beyondJSON = true
	case semantics.KindNumber:
		p.number(v)
	case semantics.KindBool:
		p.put(semantics.ReadText(v).Str())
	case semantics.KindArray:
		p.put("[")
		separated(p, slices.Collect(v.Elements), ", ", (*printer).value)
		p.put("]")
	case semantics.KindObject:
		members := maps.Collect(v.Members)
		p.put("{")
		separated(p, slices.Sorted(maps.Keys(members)), ", ", func(p *printer, key string) {
			p.quoted(key)
			p.put(": ")
			p.value(members[key])
		})
		p.put("}")
	default:
		p.put("null")
	}
}

func (p *printer) quoted(s string) {
	p.put(syntax.Quote(s))
	p.beyondJSON = p.beyondJSON || !utf8.ValidString(s)
}

func (p *printer) number(v semantics.Value) {
	text := syntax.FormatNumber(v)
	if f, _ := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
		p.beyondJSON = true
	} else if !v.IsInteger() && !strings.ContainsAny(text, ".e") {
		text = strconv.FormatFloat(f, 'e', -1, 64) // a large float stays a float
	}
	p.put(text)
}
