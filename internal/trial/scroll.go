package trial

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
)

// Scrolled returns the rows of all the pages that Scroll gives.
func Scrolled(q winnow.Query, unique string, size int) (all []winnow.Row, _ error) {
	for token := ""; ; {
		rows, next, err := q.Scroll(context.Background(), unique, token, size)
		if err != nil {
			return nil, err
		}
		all = append(all, rows...)
		if next == "" {
			return all, nil
		}
		if next == token {
			return nil, fmt.Errorf("the token %s leads to itself", token)
		}
		token = next
	}
}

// BenchmarkPages times pages 1 and 1,000 of a query, for each of some sorts. Its unique field is id.
func BenchmarkPages(b *testing.B, q winnow.Query, sorts ...string) {
	const size = 20
	for _, sort := range sorts {
		sorted := Apply(b, q, "sort "+sort)
		_, far, err := sorted.Scroll(b.Context(), "id", "", 999*size)
		require.NoError(b, err)
		for i, token := range []string{"", far} {
			b.Run(fmt.Sprintf("%s/page=%d", sort, 1+999*i), func(b *testing.B) {
				for b.Loop() {
					rows, _, err := sorted.Scroll(b.Context(), "id", token, size)
					require.NoError(b, err)
					require.Len(b, rows, size)
				}
			})
		}
	}
}
