// Package lazyregexp compiles regular expressions on first use, so that a command that needs none starts no slower.
package lazyregexp

import (
	"regexp"
	"sync"
)

// New returns a function that compiles the pattern on its first call. It panics then if the pattern is invalid.
func New(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
