package syntax

import "slices"

// ParseEach stops at the first error. It returns nil for no items, as the parser does.
func ParseEach[S, T any](items []S, parse func(S) (T, error)) (parsed []T, err error) {
	parsed = slices.Grow(parsed, len(items))
	for _, item := range items {
		next, err := parse(item)
		if err != nil {
			return nil, err
		}
		parsed = append(parsed, next)
	}
	return parsed, nil
}
