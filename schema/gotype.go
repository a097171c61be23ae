package schema

import (
	"reflect"

	"github.com/winnow/winnow/internal/types"
)

// Of returns the schema of a T as a query reads it: mostly what encoding/json
// would write, but a decimal is a number and a sql.NullString a string or null.
//
// Pointers, slices and maps are nullable, and fields with omitempty or omitzero
// are optional. An interface, and any other type with its own MarshalJSON, allow
// anything. A Go string may spell a time, so a query may treat it as either.
func Of[T any]() Schema { return wrap(types.OfGo(reflect.TypeFor[T]())) }
