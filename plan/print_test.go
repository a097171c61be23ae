package plan

import (
	"encoding/json"
	"math"
	"math/rand"
	"testing"
	"time"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/semantics"
)

func assertRoundTrips(t *testing.T, p Plan) bool {
	t.Helper()
	fromText, err := Parse(p.String())
	ok := assert.NoError(t, err) && assert.Equal(t, p, fromText, p.String())
	stored, err := json.Marshal(p)
	require.NoError(t, err)
	var fromJSON Plan
	return assert.NoError(t, json.Unmarshal(stored, &fromJSON), p.String()) && assert.Equal(t, p, fromJSON, p.String()) && ok
}

func TestPrintingWhatGoCodeBuilt(t *testing.T) {
	for want, c := range map[string]Expr{
		`["first name"] in [1, 2]`:             test("first name", In, []int{1, 2}),
		`a == {"A": 2, "B": 1}`:                test("a", Eq, struct{ B, A int }{1, 2}),
		`a == NaN`:                             test("a", Eq, math.NaN()),
		`a < datetime("1970-01-01T00:00:00Z")`: test("a", Lt, time.Unix(0, 0).In(time.FixedZone("", 3600))),
		`a == <no JSON form>`:                  test("a", Eq, map[string]any{"k": Now{}}),
		`<func>`:                               Predicate{},
	} {
		assert.Equal(t, want, c.String())
		assert.Equal(t, want, where(c).String())
	}
}

type generator struct{ *rand.Rand }

func pick[T any](g generator, from ...T) T { return from[g.Intn(len(from))] }

func (g generator) key() Expr {
	return f(pick(g, ".", "a.b[0]", "[0]", "[-1].a", `["a b"]`, `.["a b"].c`, `["not"]`, "not.a", "not[0]", "in[0]", "count", "in", "sort", "as", "by",
		"where", "now", "1a", "-", "between", "contains", `json(a)["x"].y`, `datetime(t, "ms")`, "bucket(n, 0.5)", "len(.)"))
}

func (g generator) value() any {
	return pick[any](g, nil, true, 1.0, -0.5, 1e20, 1e300, int64(1<<53+1), uint64(1<<63), math.Inf(-1), "", "\"\n\u2028<", "\xff",
		Now{}, Now{-time.Hour}, Now{1}, time.Unix(1, 1).UTC(), []any{}, map[string]any{"": []any{nil}})
}

func (g generator) cond(depth int) Expr {
	if depth == 0 {
		op := pick(g, Eq, Ne, Lt, Le, Gt, Ge, Contains, StartsWith, EndsWith, Matches, In, NotIn, Between)
		c := Test{Op: op, Field: g.key(), Operand: Literal{g.value()}, IgnoreCase: op != Between && g.Intn(4) == 0}
		if op.TakesList() {
			c.Operand = Literal{[]any{g.value(), g.value()}}
		}
		return migrate(c) // only the first release could store what this changes
	}
	a, b := g.cond(g.Intn(depth)), g.cond(g.Intn(depth))
	return pick[Expr](g, Join(And, a, b), Join(Or, a, b), Join(pick(g, And, Or)), Logical{Not, []Expr{a}},
		Test{Op: Exists, Field: g.key()}, Quantifier{pick(g, Any, All, None), g.key(), a})
}

func (g generator) step() Step {
	name := pick(g, "", "n", "by", "two words", `x as "y"`)
	columns := []Column{{g.key(), name}, {Field: g.key()}}
	return Step{Operation: pick[Operation](g, Where{g.cond(g.Intn(4))}, Where{g.cond(1)},
		Sort{g.key(), semantics.Order{Descending: g.Intn(2) == 0, NullsFirst: g.Intn(2) == 0}},
		pick[Operation](g, Limit{g.Intn(3)}, Offset{g.Intn(3)}),
		Select{columns}, Distinct{[]Expr{g.key()}},
		Stats{[]Column{{countRows, name}, {Field: Aggregate{Func: aggregate.FuncPercentile, Field: g.key(), Percent: 0.5}}}, pick(g, nil, columns)})}
}

func TestPlansRoundTrip(t *testing.T) {
	parameters := gopter.DefaultTestParametersWithSeed(1)
	parameters.MinSuccessfulTests = 2000
	properties := gopter.NewProperties(parameters)
	properties.Property("as text and as JSON", prop.ForAll(func(seed int64) bool {
		g := generator{rand.New(rand.NewSource(seed))}
		return assertRoundTrips(t, Plan{g.step(), g.step(), g.step()})
	}, gen.Int64()))
	properties.TestingRun(t)
	assertRoundTrips(t, nil)
}
