package semantics

import (
	"encoding/json"
	"log/slog"

	"github.com/winnow/winnow/internal/jsontext"
)

// logged returns the Go value that slog's JSON handler would write for v.
func logged(v slog.Value) any {
	v = v.Resolve()
	if v.Kind() == slog.KindGroup {
		members := textMap{}
		addAttrs(members, v.Group(), new(jsontext.MaxDepth))
		return members
	}
	x := v.Any()
	if _, marshals := x.(json.Marshaler); marshals {
		return x
	}
	if err, ok := x.(error); ok && !isNil(err) {
		return err.Error()
	}
	return x
}

// addAttrs inlines the groups that have no key, up to a limit, since a LogValuer can give itself as one.
func addAttrs(members textMap, attrs []slog.Attr, groupsLeft *int) {
	for _, a := range attrs {
		if a.Key != "" {
			members[keyText(a.Key)] = a.Value
			continue
		}
		switch v := a.Value.Resolve(); {
		case v.Kind() == slog.KindGroup && *groupsLeft > 0:
			*groupsLeft--
			addAttrs(members, v.Group(), groupsLeft)
		case v.Any() != nil: // the zero Attr is no member
			members[""] = v
		}
	}
}
