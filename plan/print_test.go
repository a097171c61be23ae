package plan

import (
	"encoding/json"
	"math"
	"math/rand"
	"reflect"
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
	text := p.String()
	fromText, err := names.Parse(text)
	if !assert.NoError(t, err, text) || !assert.True(t, reflect.DeepEqual(p, fromText), "%s\nreads back as\n%s", text, fromText) {
		return false
	}
	stored, err := json.Marshal(p)
	require.NoError(t, err, text)
	sent, err := p.MarshalBinary()
	require.NoError(t, err, text)
	var fromJSON, fromBinary Plan
	return assert.NoError(t, json.Unmarshal(stored, &fromJSON), text) && assert.NoError(t, fromBinary.UnmarshalBinary(sent), text) &&
		assert.True(t, reflect.DeepEqual(p, names.Rebind(fromJSON)), "%s\nloads as\n%s", stored, fromJSON) &&
		assert.True(t, reflect.DeepEqual(p, names.Rebind(fromBinary)), "%s\narrives as\n%s", sent, fromBinary)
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

type generator struct {
	*rand.Rand
	isLater bool // it also draws what the first release lacks
}

func pick[T any](g generator, from ...T) T { return from[g.Intn(len(from))] }

var awkwardKeys = append([]string{".", "a.b[0]", "[0]", "[-1].a", `["a b"]`, `["a"].b`, `["a.b"]["c"]`, `.["a b"].c`, "not.a", "not[0]", "in[0]", "IN[0].a",
	"by.a", "as[0]", "1a", "-", "-a", "-a.b", "5m", "5m.a", "5min", "true", "true.a", "null", "now", "now-1h", "now-", "NaN", "-Infinity", "2-1", "0", "007",
	"1e5", "10.0.0.1", "a-b", "c#", "$tags"}, keywords...)

func (g generator) path() Path { return f(pick(g, awkwardKeys...)).(Path) }

// key is a field that the first release had.
func (g generator) key() Expr {
	if g.Intn(4) > 0 {
		return g.path()
	}
	return f(pick(g, `json(a)["x"].y`, `datetime(t, "ms")`, "bucket(n, 0.5)", "len(.)", "len(-a)", "text(true)", "number(2-1)"))
}

// leaf has no list, since [1] is a path anywhere but on the right of a test.
func (g generator) leaf() Expr {
	if g.Intn(3) > 0 {
		return g.key()
	}
	return pick[Expr](g, names.Params["n"], names.Params["ids"], Literal{pick[any](g, nil, true, 1.0, -0.5, 1e300, "s", "", math.Inf(-1),
		-time.Minute, 1500*time.Millisecond, Now{}, Now{-time.Hour}, time.Unix(1, 1).UTC(), map[string]any{"k": 1.0})})
}

func (g generator) expr(depth int) Expr {
	if depth == 0 {
		return g.leaf()
	}
	a, b := g.expr(g.Intn(depth)), g.expr(g.Intn(depth))
	switch g.Intn(8) {
	case 0:
		return g.cond(depth - 1)
	case 1:
		return Call{Name: "-", Args: []Expr{a}}
	case 2:
		return pick(g, Call{Name: "coalesce", Args: []Expr{a, b}, Then: g.path()}, Call{Name: "round", Args: []Expr{a, Literal{-2.0}}},
			Call{Name: "bucket", Args: []Expr{a, Literal{"1mo"}, names.Params["zone"]}}, Call{Name: "mine", Args: []Expr{a}, callers: names.Functions["mine"]})
	case 3:
		return pick(g, Call{Name: "if", Args: []Expr{g.cond(depth - 1), a, b}}, Call{Name: "find", Args: []Expr{a, g.cond(depth - 1)}, Then: g.path()})
	case 4:
		return g.aggregate(a)
	}
	return operation(pick(g, "+", "-", "*", "/", "%"), a, b)
}

func (g generator) aggregate(of Expr) Expr {
	return pick(g, countRows, Aggregate{Func: aggregate.FuncSum, Field: of}, Aggregate{Func: "p99", Field: of},
		Aggregate{Func: "max_by", Field: of, Key: g.key(), Then: g.path()}, Aggregate{Func: aggregate.FuncPercentile, Field: of, Percent: 0.5})
}

// laterTest is one that the first release could not have.
func (g generator) laterTest(depth int) Expr {
	c := Test{Op: pick(g, Eq, Ne, Lt, Contains, Matches, In, NotIn, Between), Field: g.expr(depth), Operand: g.expr(depth), Natural: g.Intn(4) == 0}
	switch {
	case c.Op != Between && c.Op.TakesList() && g.Intn(2) == 0:
		c.Operand = pick[Expr](g, g.path(), names.Params["ids"], Call{Name: "keys", Args: []Expr{c.Operand}})
	case c.Op.TakesList():
		c.Operand = listOf([]Expr{c.Operand, g.leaf()})
	}
	if fitsFirstSyntax(c) {
		c.Natural = true
	}
	return pick[Expr](g, c, c, c, Call{Name: "cidr", Args: []Expr{c.Field, Literal{"::/0"}}}, Test{Op: Exists, Field: c.Field})
}

func (g generator) value() any {
	return pick[any](g, nil, true, 1.0, -0.5, 1e20, 1e300, int64(1<<53+1), uint64(1<<63), math.Inf(-1), "", "\"\n\u2028<", "\xff",
		Now{}, Now{-time.Hour}, Now{1}, time.Unix(1, 1).UTC(), []any{}, map[string]any{"": []any{nil}})
}

func (g generator) cond(depth int) Expr {
	if g.isLater && g.Intn(2) == 0 {
		return g.laterTest(depth)
	}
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

func (g generator) laterStep() Step {
	e, name := g.expr(g.Intn(4)), pick(g, "n", "as", "two words")
	order := semantics.Order{Descending: g.Intn(2) == 0, Natural: g.Intn(2) == 0, IgnoreCase: g.Intn(2) == 0}
	columns := []Column{{e, pick(g, "", name)}, {Field: g.expr(1)}}
	return Step{Operation: pick[Operation](g, Where{g.cond(g.Intn(4))}, Sort{e, order}, Select{columns}, Distinct{[]Expr{e, g.key()}},
		Set{g.path(), e}, Keep{[]Path{g.path(), g.path()}}, Drop{[]Path{g.path()}}, Unnest{e, name}, Unnest{Field: g.path()},
		Lookup{names.Params["ids"], e, g.path(), name}, LimitBy{2, []Expr{e, g.key()}}, Tail{1},
		Search{"x", []Weighted{{e, 2}, {g.key(), 1}}}, Tag{[]Rule{{"t", g.cond(1)}, {"u", g.cond(0)}}},
		Stats{[]Column{{g.aggregate(e), name}, {Field: operation("/", g.aggregate(e), g.leaf())}}, pick(g, nil, columns)})}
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
	properties.Property("with what the first release had", prop.ForAll(func(seed int64) bool {
		g := generator{Rand: rand.New(rand.NewSource(seed))}
		p := Plan{g.step(), g.step(), g.step()}
		stored, _ := json.Marshal(p)
		return assertRoundTrips(t, p) && assert.NotContains(t, string(stored), `"syntax"`, "the first release could not load it")
	}, gen.Int64()))
	properties.Property("with expressions and the steps that change rows", prop.ForAll(func(seed int64) bool {
		g := generator{rand.New(rand.NewSource(seed)), true}
		return assertRoundTrips(t, Plan{g.laterStep(), g.laterStep()})
	}, gen.Int64()))
	properties.TestingRun(t)
	assertRoundTrips(t, nil)
}
