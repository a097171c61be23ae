package winnow

import "github.com/winnow/winnow/internal/exec"

func init() {
	exec.Unwrap = func(query any) exec.Query { return query.(Query).run }
	exec.WithLongestRow = func(query any, bytes int) any {
		q := query.(Query)
		q.run.LongestRow = bytes
		return q
	}
}
