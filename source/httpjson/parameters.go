package httpjson

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/lazyregexp"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// A mapping says that a query parameter makes the server apply a test.
type mapping struct {
	field     string
	op        plan.Op
	parameter string
}

// push adds the parameters for a pushdown request. It never changes one that the URL has, since that defines the source.
func (p *pager) push(offer source.Offer, added url.Values) (took source.Parts, _ error) {
	var tests []source.Cond
	for _, c := range offer.Filter {
		tests = append(tests, split(c)...)
	}
	isFixed := p.by == onePage || p.mayStartLate() // then other parameters would give other rows
	done := make([]bool, len(tests))
	for _, m := range p.filters {
		field, err := m.check()
		if err != nil {
			return 0, err
		}
		for i, c := range tests {
			if _, given := parameter(p.first, m.parameter); !given && !isFixed && !added.Has(m.parameter) && m.covers(field, c) {
				added.Set(m.parameter, operandText(c))
				took = source.Filter
				done[i] = done[i] || c.Op == m.op
			}
		}
	}
	if p.sizeParameter == "" {
		return took, nil
	}
	size := p.size
	if !isFixed && offer.Sort == nil && !slices.Contains(done, false) && offer.Limit > 0 && offer.Limit < size-offer.Offset {
		took |= source.Limit
		size = offer.Offset + offer.Limit
	}
	added.Set(p.sizeParameter, strconv.Itoa(size))
	return took, nil
}

var (
	placeName  = lazyregexp.New(`(?i)page|offset|skip|start`)
	credential = lazyregexp.New(`^(key|apikey|accesstoken)$`)
	plainWords = lazyregexp.New(`^[a-z_,:+ -]*$`)
)

// mayStartLate reports whether the URL may name a place among the rows, which a filter or another page size would move.
func (p *pager) mayStartLate() bool {
	return slices.ContainsFunc(pairs(p.first), func(pair string) bool {
		name, value := cutPair(pair)
		_, notWhole := strconv.Atoi(value)
		switch {
		case p.isSize(name) || slices.ContainsFunc(p.filters, func(m mapping) bool { return m.parameter == name }):
			return false
		case p.parameter == "": // links do not say which parameter has the place, nor where pages count from
			return value != "0" && !plainWords().MatchString(value) && !credential().MatchString(fold(name))
		}
		return !p.isStart(name, value) && (name == p.parameter || notWhole == nil && placeName().MatchString(name))
	})
}

func (p *pager) isSize(name string) bool { return name == p.sizeParameter || roleOf(name) == pageSize }

// isStart reports whether a parameter's value, taken as a position, is the first one.
func (p *pager) isStart(name, value string) bool {
	if p.counts() && name == p.parameter {
		return value == strconv.Itoa(p.start)
	}
	return value == "" || value == "0" || value == "1" && roleOf(name) == pageNumber
}

// movesOn reports whether a link shows that the first URL named a later place than the start.
func (p *pager) movesOn(next *url.URL) bool {
	later := next.Query()
	for name, values := range p.first.Query() {
		if later.Has(name) && later.Get(name) != values[0] && !p.isSize(name) && !p.isStart(name, values[0]) {
			return true
		}
	}
	return false
}

// split turns a between into its two comparisons, and returns any other test as it is.
func split(c source.Cond) []source.Cond {
	if c.Op != plan.Between || c.Not {
		return []source.Cond{c}
	}
	low, high := c, c
	low.Op, high.Op, high.Values = plan.Ge, plan.Le, c.Values[1:]
	if c.Spellings != nil {
		high.Spellings = c.Spellings[1:]
	}
	return []source.Cond{low, high}
}

// operandText keeps a time as the query spells it, since the server may accept no other format.
func operandText(c source.Cond) string {
	if c.Spellings != nil && c.Spellings[0] != "" {
		return c.Spellings[0]
	}
	return semantics.ReadText(c.Values[0]).Str()
}

func (m mapping) check() (source.Field, error) {
	field, err := source.ParseField(m.field)
	switch {
	case err != nil:
		return "", fmt.Errorf("the field of a Filter: %w", err)
	case !m.op.TakesValue() || m.op.TakesList() || m.op == plan.Ne || m.parameter == "":
		return "", fmt.Errorf("the Filter of %.80s needs a parameter and one of ==, <, <=, >, >=, contains, startswith, endswith and matches", field)
	}
	return field, nil
}

var orEqual = map[plan.Op]plan.Op{plan.Lt: plan.Le, plan.Gt: plan.Ge}

// covers reports whether the server keeps every row that c does.
func (m mapping) covers(field source.Field, c source.Cond) bool {
	path, _ := c.Field.WithoutTime()
	if c.Field != field && path != field || c.Not || c.IgnoreCase || c.Op != m.op && orEqual[c.Op] != m.op {
		return false
	}
	v := c.Values[0]
	if v.Kind() == semantics.KindNumber {
		f, _ := v.Float()
		return f-f == 0
	}
	return v.IsScalar() && !v.IsNull()
}

// The query string is kept as it is written: parsing it would drop a pair with a semicolon.

func pairs(u *url.URL) []string {
	return strings.FieldsFunc(u.RawQuery, func(r rune) bool { return r == '&' })
}

func cutPair(pair string) (name, value string) {
	name, value, _ = strings.Cut(pair, "=")
	unescaped, _ := url.QueryUnescape(name) // or ""
	return cmp.Or(unescaped, name), value
}

func parameter(u *url.URL, wanted string) (value string, given bool) {
	for _, pair := range pairs(u) {
		if name, value := cutPair(pair); name == wanted {
			return value, true
		}
	}
	return "", false
}

// with returns u with the added parameters, which replace any of the same names.
func with(u *url.URL, added url.Values) *url.URL {
	if len(added) == 0 {
		return u
	}
	kept := slices.DeleteFunc(pairs(u), func(pair string) bool {
		name, _ := cutPair(pair)
		return added.Has(name)
	})
	changed := *u
	changed.RawQuery = strings.Join(append(kept, added.Encode()), "&")
	return &changed
}
