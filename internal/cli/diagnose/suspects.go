package diagnose

import (
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/plan"
)

// suspectsOf returns the tests that rows of the input had to meet.
func suspectsOf(steps plan.Plan) (tests []plan.Cond) {
	for _, step := range steps {
		switch step.Kind {
		case plan.Where:
			tests = append(tests, testsOf(step.Cond, "")...)
		case plan.Select, plan.Stats:
			return tests // later fields are the query's own columns
		}
	}
	return tests
}

// testsOf returns the tests against a value, negations aside. A test inside any() gets its whole path,
// unless it indexes the item, which no path can spell.
func testsOf(c plan.Cond, within string) (tests []plan.Cond) {
	switch {
	case c.Op == plan.And || c.Op == plan.Or:
		for _, part := range c.Conds {
			tests = append(tests, testsOf(part, within)...)
		}
		return tests
	case c.Op == plan.Not || c.Op == plan.None || c.Op == plan.All || c.Op == plan.NotIn || c.Op == plan.Ne,
		c.Op != plan.Any && c.Value == nil:
		return nil
	}
	f, err := field.Parse(c.Key)
	if err != nil || f.Names(field.Tags) || f.Names(field.Score) || within != "" && (!f.IsPath() || f.Path.BeginsWithIndex()) {
		return nil
	}
	if c.Key = join(within, c.Key); c.Op == plan.Any {
		return testsOf(c.Conds[0], c.Key)
	}
	return []plan.Cond{c}
}

// pathOf returns a field without the readings around it, apart from json.
func pathOf(key string) string {
	f, err := field.Parse(key)
	if err != nil {
		return key
	}
	return throughJSON(f.Path.String(), f)
}
