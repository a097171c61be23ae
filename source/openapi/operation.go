package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/spelling"
)

type operation struct {
	*place
	id    string
	route string // as in "GET /users/{id}"
}

var methods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"}

// operations returns the operations that can be read, and the error of the first path that cannot.
func (d *document) operations() (all []operation, unread error) {
	paths := d.root.child("paths")
	for _, path := range paths.keys() {
		if strings.HasPrefix(path, "x-") {
			continue
		}
		item := paths.child(path)
		shared, err := d.follow(item, hasRef)
		if err != nil {
			shared = item
			unread = cmp.Or(unread, err)
		}
		for _, method := range methods {
			p := item.child(method)
			if p.value == nil {
				p = shared.child(method)
			}
			if p.value != nil {
				all = append(all, operation{p, p.child("operationId").text(), strings.ToUpper(method) + " " + path})
			}
		}
	}
	return all, unread
}

func (d *document) operation(name string) (operation, error) {
	all, unread := d.operations()
	method, path, _ := strings.Cut(strings.TrimSpace(name), " ")
	route := strings.ToUpper(method) + " " + strings.TrimSpace(path)
	if i := slices.IndexFunc(all, func(op operation) bool { return op.route == route }); i >= 0 {
		return all[i], nil
	}
	named := slices.DeleteFunc(slices.Clone(all), func(op operation) bool { return op.id == "" || op.id != name })
	switch {
	case len(named) == 1:
		return named[0], nil
	case len(named) > 1:
		return operation{}, fmt.Errorf("operation %s is ambiguous; name one of %s", quote(name), quoteSome(routes(named)))
	case unread != nil:
		return operation{}, fmt.Errorf("unknown operation %s, unless it is in a path that cannot be read: %w", quote(name), unread)
	}
	return operation{}, unknownOperation(name, all)
}

func routes(operations []operation) (all []string) {
	for _, op := range operations {
		all = append(all, op.route)
	}
	return all
}

func unknownOperation(name string, all []operation) error {
	names := routes(all)
	// Suggest routes if the user gave a route, and operation ids otherwise.
	for i, op := range all {
		if op.id != "" && !strings.Contains(name, "/") {
			names[i] = op.id
		}
	}
	if meant, ok := spelling.Closest([]string{name}, names); ok {
		return fmt.Errorf("unknown operation %s; did you mean %s?", quote(name), quote(meant))
	}
	return fmt.Errorf("unknown operation %s; the document has %s", quote(name), quoteSome(names))
}
