package sourcetest

import (
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/semantics"
)

// A generator makes up queries about some rows. Its operands equal or lie just
// beside the rows' values, where a pushdown is most likely to be wrong.
type generator struct {
	*rand.Rand
	paths  []string
	values map[string][]any // by path
	rows   int
}

func newGenerator(rows []winnow.Row) *generator {
	g := &generator{values: map[string][]any{"noSuchField": {1.0, "a"}}, rows: len(rows)}
	for _, row := range rows {
		g.learn("", row, 3)
	}
	g.paths = slices.Sorted(maps.Keys(g.values))
	seed := fnv.New64()
	_, _ = fmt.Fprint(seed, g.values) // writing to a hash never fails
	g.Rand = rand.New(rand.NewPCG(seed.Sum64(), 0))
	return g
}

func (g *generator) learn(prefix string, object winnow.Row, depth int) {
	for key, v := range object {
		path := field.AppendKey(prefix, key)
		g.values[path] = append(g.values[path], v)
		if inner, ok := v.(winnow.Row); ok && depth > 1 {
			g.learn(path, inner, depth-1)
		}
	}
}

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// query returns a random query, which may be invalid. Most of its steps are about one field.
func (g *generator) query() winnow.Query {
	q, main := winnow.From([]winnow.Row{}), pick(g, g.paths...)
	for range g.IntN(3) {
		q = q.Where(g.cond(main, 2))
	}
	if g.oneIn(8) {
		q = q.Select(main, pick(g, g.paths...))
	}
	for range pick(g, 0, 0, 1, 1, 2) {
		q = q.Sort(g.maybeCall(g.path(main)), pick(g, winnow.Asc, winnow.Desc), pick(g, winnow.NullsLast, winnow.NullsFirst))
	}
	if g.oneIn(4) {
		q = q.Offset(g.IntN(g.rows/2 + 2))
	}
	if g.oneIn(2) {
		q = q.Limit(1 + g.IntN(pick(g, 3, g.rows)))
	}
	switch g.IntN(10) {
	case 0, 1, 2:
		return q.Aggregate(aggregate.Count())
	case 3:
		return q.Select(g.maybeCall(g.path(main)))
	case 4:
		return q.GroupBy(g.path(main)).Aggregate(aggregate.Max(g.path(main)))
	case 5:
		return q.Where(g.cond(main, 0))
	}
	return q
}

func (g *generator) path(main string) string {
	if g.oneIn(3) {
		return pick(g, g.paths...)
	}
	return main
}

func (g *generator) maybeCall(path string) string {
	if g.oneIn(6) {
		return pick(g, "datetime", "datetime", "number", "text") + "(" + path + ")"
	}
	return path
}

func (g *generator) cond(main string, depth int) winnow.Cond {
	switch n := g.IntN(8); {
	case depth > 0 && n == 0:
		return winnow.And(g.cond(main, depth-1), g.cond(main, depth-1))
	case depth > 0 && n == 1:
		return winnow.Or(g.cond(main, depth-1), g.cond(main, depth-1))
	case depth > 0 && n == 2:
		return winnow.Not(g.cond(main, depth-1))
	}
	path := g.path(main)
	f, v := g.maybeCall(path), g.operand(path)
	text, _ := v.(string)
	switch g.IntN(12) {
	case 0:
		return winnow.In(f, []any{v, g.operand(path), g.operand(path)}[:g.IntN(4)])
	case 1:
		return winnow.Between(f, v, g.operand(path))
	case 2:
		return winnow.Cmp(f, pick(g, "contains", "startswith", "endswith"), text[:g.IntN(len(text)+1)])
	case 3:
		return pick(g, winnow.Exists(f), winnow.IsNull(f), winnow.NotNull(f), winnow.Eq(f, v).IgnoreCase(), winnow.Any(path, winnow.Eq(".", v)))
	}
	return winnow.Cmp(f, pick(g, "==", "==", "!=", "<", "<=", ">", ">="), v)
}

func (g *generator) operand(path string) any {
	v := pick(g, g.values[path]...)
	value := semantics.Of(v)
	t, isTime := value.SpelledTime()
	switch {
	case isTime && !g.oneIn(4):
		instant, _ := t.Any()
		near := instant.(time.Time).Add(pick(g, 0, 0, 1, -1, time.Second/2, -time.Second))
		return pick[any](g, near, near, near.Format(time.RFC3339Nano))
	case g.oneIn(2):
		return v
	case value.Kind() == semantics.KindNumber:
		f, _ := value.Float()
		return pick[any](g, f, f+0.5, f-1, math.Nextafter(f, math.Inf(1)), strconv.FormatFloat(f, 'f', -1, 64))
	case value.Kind() == semantics.KindString:
		number, _ := strconv.ParseFloat(value.Str(), 64) // or 0
		return pick[any](g, number, value.Str() == "true", strings.ToUpper(value.Str()), value.Str()+" ")
	}
	return pick[any](g, nil, true, false, "true", "1h ago", 0, 1, "", math.NaN(), math.Inf(-1), uint64(math.MaxUint64))
}
