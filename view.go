package winnow

import (
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
)

// Expose makes a view, which has only some paths of each row and what lies under them.
// Every later step sees only those, however it was built, and so does the result, which keeps its nesting.
//
// A later step that names another path is refused, as under [Allow], and none runs on a row that an earlier
// step has dropped. A [Func] gets the row as the result would have it. Earlier scores and tags are hidden too.
func (q Query) Expose(paths ...string) Query {
	parsed, err := syntax.ParseEach(paths, parseTarget)
	return q.fail(err).add(plan.Expose{Paths: parsed})
}
