package diagnose

import (
	"strings"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/plan"
)

// suspectsOf returns the tests that rows of the input had to meet, or else the fields that their aggregates read.
func suspectsOf(steps plan.Plan) (tests []plan.Cond) {
	for _, step := range steps {
		switch step.Kind {
		case plan.Where:
			tests = append(tests, testsOf(step.Cond, "")...)
		case plan.Search:
			for _, searched := range step.Fields {
				tests = append(tests, testsOf(plan.Cond{Op: plan.Exists, Key: searched.Key}, "")...)
			}
		case plan.Stats:
			for _, aggregate := range step.Aggregates {
				tests = append(tests, testsOf(plan.Cond{Op: plan.Exists, Key: aggregate.Field}, "")...)
			}
			return tests
		case plan.Select:
			return tests // later fields are the query's own columns
		}
	}
	return tests
}

// testsOf leaves out negations, which a missing field does not make false. A test inside any() gets its whole path,
// unless it indexes the item, which no path can spell.
func testsOf(c plan.Cond, within string) (tests []plan.Cond) {
	switch {
	case c.Op == plan.And || c.Op == plan.Or:
		for _, part := range c.Conds {
			tests = append(tests, testsOf(part, within)...)
		}
		return tests
	case c.Op == plan.Not || c.Op == plan.None || c.Op == plan.All || c.Op == plan.NotIn,
		c.Op == plan.Ne && c.Value != nil, c.Op == plan.Eq && c.Value == nil, c.Key == "":
		return nil
	}
	f, err := field.Parse(c.Key)
	if err != nil || f.Names(field.Tags) || f.Names(field.Score) || within != "" && (!f.IsPath() || f.Path.BeginsWithIndex()) {
		return nil
	}
	if c.Key = join(within, c.Key); c.Op == plan.Any {
		if tests = testsOf(c.Conds[0], c.Key); tests != nil {
			return tests
		}
		c = plan.Cond{Op: plan.Exists, Key: c.Key}
	}
	return []plan.Cond{c}
}

func join(outer, path string) string {
	switch {
	case outer == "" || outer == ".":
		return path
	case path == ".":
		return outer
	case strings.HasPrefix(path, "[") || strings.HasPrefix(path, "."):
		return outer + path
	}
	return outer + "." + path
}

// pathOf returns a field without the readings around it, apart from json.
func pathOf(key string) string {
	f, err := field.Parse(key)
	if err != nil {
		return key
	}
	path := f.Path.String()
	for _, reading := range f.Readings() {
		if reading.Name != "json" {
			break
		}
		path = join("json("+path+")", reading.Then.String())
	}
	return path
}
