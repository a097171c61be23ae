package winnow

import "github.com/winnow/winnow/internal/testhook"

func init() {
	testhook.InBatchesOf = func(query any, size int) any {
		q := query.(Query)
		q.run.BatchSize = size
		return q
	}
}
