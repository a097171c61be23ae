package winnow

import (
	"context"
	"fmt"

	"github.com/winnow/winnow/internal/output"
	"github.com/winnow/winnow/internal/paging"
)

// ErrBadToken is wrapped by the [*QueryError] for a token that is damaged, or from another ordering.
var ErrBadToken = paging.ErrBadToken

// Scroll returns a page of at most size rows, and the token of the next page, which is empty after
// the last. The first page has an empty token. Nothing is kept between calls.
//
// The rows are in the order of the query's last sort, and then of uniqueField, which must differ in every row:
// two that share it on a page are an error. A row that stays unchanged comes exactly once, whatever is added or removed meanwhile.
//
// A token is safe in a URL. It holds the keys of the page's last row, which a client can read and
// forge, so a sort by something that the result does not show is refused.
func (q Query) Scroll(ctx context.Context, uniqueField, token string, size int) (rows []Row, next string, err error) {
	return scroll(ctx, q, uniqueField, token, size, output.AsMap)
}

func scroll[T any](ctx context.Context, q Query, uniqueField, token string, size int, convert output.Convert[T]) ([]T, string, error) {
	q = q.fail(checkPageSize(size)).Sort(uniqueField)
	if err := q.ready(ctx); err != nil {
		return nil, "", err
	}
	keyset, err := q.run.Pipeline.Keyset()
	if err != nil {
		return nil, "", refusal(err)
	}
	after, err := paging.DecodeToken(keyset.Sorts, token)
	if err != nil {
		return nil, "", refusal(err)
	}
	return paging.Scroll(ctx, q.run, paging.Page{Keyset: keyset, After: after, Size: size}, convert)
}

func checkPageSize(size int) error {
	if size < 1 {
		return fmt.Errorf("a page must have at least 1 row, not %d", size)
	}
	return nil
}
