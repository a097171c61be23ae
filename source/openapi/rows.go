package openapi

import (
	"fmt"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/typecheck"
	"github.com/winnow/winnow/internal/types"
	"github.com/winnow/winnow/semantics"
)

// rowsAt returns the type of the rows at a path in a response.
func rowsAt(response *types.Type, at string) (*types.Type, error) {
	holder, where := response, "the response"
	if at != "" && at != "." {
		path, err := expr.ParsePath(at)
		if err == nil {
			holder, err = typecheck.Declared(response.Rows(), path)
		}
		if err != nil {
			return nil, fmt.Errorf("the path %s for At: %w", quote(at), err)
		}
		where = quote(at)
	}
	rows := holder.Rows()
	if !rows.Has(semantics.KindObject) {
		return nil, fmt.Errorf("rows must be objects, but the type of %s is %s", where, holder)
	}
	return rows, nil
}
