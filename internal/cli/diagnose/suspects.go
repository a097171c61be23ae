package diagnose

import (
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/plan"
)

// A suspect is a test against a value. Inside any(), it has its whole path.
type suspect struct {
	test    plan.Cond
	written plan.Cond // with the any() around it, since a whole path may cross arrays that the query does not
}

// suspectsOf returns the tests that rows of the input had to meet.
func suspectsOf(steps plan.Plan) (tests []suspect) {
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

// testsOf returns the tests against a value, negations aside. It leaves out one that indexes an item of any(),
// which no path can spell.
func testsOf(c plan.Cond, within string) (tests []suspect) {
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
	whole := c
	whole.Key = join(within, c.Key)
	if c.Op != plan.Any {
		return []suspect{{whole, c}}
	}
	tests = testsOf(c.Conds[0], whole.Key)
	for i := range tests {
		c.Conds = []plan.Cond{tests[i].written}
		tests[i].written = c
	}
	return tests
}

// pathOf returns a field without the readings around it, apart from json.
func pathOf(key string) string {
	f, err := field.Parse(key)
	if err != nil {
		return key
	}
	return throughJSON(f.Path.String(), f)
}
