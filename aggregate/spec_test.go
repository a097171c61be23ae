package aggregate

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"
	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/semantics"
)

var nan, inf = math.NaN(), math.Inf(1)

// forAll checks a property of generated values, the same ones on every run.
func forAll(t *testing.T, condition any, gens ...gopter.Gen) {
	t.Helper()
	parameters := gopter.DefaultTestParametersWithSeed(1)
	parameters.MinSuccessfulTests, parameters.MaxSize = 300, 30
	properties := gopter.NewProperties(parameters)
	properties.Property(t.Name(), prop.ForAll(condition, gens...))
	properties.TestingRun(t)
}

// keyed returns an item of an aggregate that takes a key.
func keyed(value, key any) map[string]any { return map[string]any{valueMember: value, keyMember: key} }

// fill gives every item that needs a key and has none the same one.
func fill[T any](s Spec, items []T) Accumulator {
	a, takesKey := s.New(), s.Func.Descriptor().TakesKey
	for _, item := range items {
		v := semantics.Of(item)
		if takesKey && v.Kind() != semantics.KindObject {
			v = semantics.Of(keyed(item, 0))
		}
		a.Add(v)
	}
	return a
}

func written(v semantics.Value) string {
	text, _ := v.AppendJSON(nil, true)
	return string(text)
}

type example struct {
	reason string
	spec   Spec
	items  []any
	want   string
}

// checkExamples splits the items in three in every way, and merges the parts, as they are and encoded.
func checkExamples(t *testing.T, examples []example) {
	t.Helper()
	for _, c := range examples {
		for j := range len(c.items) + 1 {
			for i := range j + 1 {
				a := fill(c.spec, c.items[:i])
				a.Result() // asking early changes nothing
				a.Merge(fill(c.spec, c.items[i:j]))
				a.Merge(fill(c.spec, c.items[j:]))
				assert.Equal(t, c.want, written(a.Result()), "%s, split at %d and %d", c.reason, i, j)

				a = travelled(t, c.spec, fill(c.spec, c.items[:i]))
				a.Merge(travelled(t, c.spec, fill(c.spec, c.items[i:j])))
				a = travelled(t, c.spec, a)
				a.Merge(fill(c.spec, c.items[j:]))
				assert.Equal(t, c.want, written(a.Result()), "%s, encoded at %d and %d", c.reason, i, j)
			}
		}
	}
}

var everySpec = []Spec{CountOf("f"), CountDistinct("f"), Sum("f"), Avg("f"), Min("f"), Max("f"), Percentile("f", 90)}

func TestOverNothing(t *testing.T) {
	for i, want := range []string{"0", "0", "0", "null", "null", "null", "null"} {
		checkExamples(t, []example{{string(everySpec[i].Func), everySpec[i], nil, want}})
		assert.NotEqual(t, semantics.KindMissing, everySpec[i].New().Result().Kind())
	}
}

func TestNaNSpreads(t *testing.T) {
	for _, s := range everySpec[2:] {
		checkExamples(t, []example{{string(s.Func), s, []any{1, nan, -inf, 2}, "NaN"}})
	}
}

func TestAnySplitGivesOneAnswer(t *testing.T) {
	forAll(t, func(items []float64, size int) bool {
		for _, s := range everySpec {
			merged := s.New()
			for part := range slices.Chunk(items, size) {
				merged.Merge(fill(s, part))
			}
			if written(merged.Result()) != written(fill(s, items).Result()) {
				return false
			}
		}
		return true
	}, gen.SliceOf(anyFloat), gen.IntRange(1, 8))
}

func TestValidate(t *testing.T) {
	for _, s := range append([]Spec{Count(), Percentile("f", 0), Percentile("f", 100), MaxBy("f", "k"), Median("f")}, everySpec...) {
		assert.NoError(t, s.As("name").Validate())
	}
	for s, want := range map[Spec]string{
		{}:                                      "unknown aggregate",
		{Func: "medain", Field: "f"}:            `unknown aggregate "medain"; did you mean median?`,
		{Func: "mean", Field: "f"}:              "did you mean avg?",
		{Func: "variance", Field: "f"}:          "there are count, ",
		MinBy("f", ""):                          "min_by needs a key",
		{Func: FuncMin, Field: "f", Key: "k"}:   "min takes no key",
		Sum(""):                                 "sum needs a field",
		{Func: FuncMax, Field: "f", Percent: 1}: "max takes no number",
		Percentile("f", -1):                     "between 0 and 100",
		Percentile("f", 100.5):                  "between 0 and 100",
		Percentile("f", nan):                    "between 0 and 100",
	} {
		assert.ErrorContains(t, s.Validate(), want)
	}
	assert.Nil(t, Spec{}.New())
}

func TestAdmit(t *testing.T) {
	for _, c := range []struct {
		reason string
		item   any
		by     []Spec
	}{
		{"a number", nan, everySpec},
		{"a numeral in a string", "1", everySpec[:2]},
		{"a boolean", true, everySpec[:2]},
		{"an object", map[string]any{}, everySpec[:2]},
		{"a time", time.Unix(0, 0), slices.Concat(everySpec[:2], everySpec[4:6])},
		{"a spelled time", "2026-03-01", slices.Concat(everySpec[:2], everySpec[4:6])},
		{"a bad value", func() {}, nil},
		{"a bad value inside, which count does not read", []any{func() {}}, everySpec[:1]},
	} {
		for _, s := range everySpec {
			assert.Equal(t, slices.Contains(c.by, s), s.Admit(semantics.Of(c.item)) == nil, "%s of %s", s.Func, c.reason)
		}
	}
	assert.Equal(t, "number", new(Sum("f")).Admit(semantics.String("1")).Function)
}

func TestSizeGrowsOnlyWithWhatIsKept(t *testing.T) {
	for _, s := range everySpec {
		items := []any{1e300, 1e-300, 1e150, 1e-150}
		if s.Func == FuncMin || s.Func == FuncMax {
			items = []any{"2026-03-01"}
		}
		merged := s.New()
		merged.Merge(fill(s, items))
		assert.Positive(t, s.New().Size(), s.Func)
		assert.Equal(t, s.Func != FuncCount, merged.Size() > s.New().Size(), s.Func)
		assert.Equal(t, fill(s, items).Size(), merged.Size(), s.Func)
	}
	once := fill(CountDistinct("f"), []string{"a"})
	before := once.Size()
	once.Merge(fill(CountDistinct("f"), []string{"a", "a"}))
	assert.Equal(t, before, once.Size(), "a repeat costs nothing")
}
