package openapi

import (
	"strings"

	"github.com/winnow/winnow/internal/syntax"
)

func quote(text string) string { return syntax.Quote(syntax.Brief(text, 160)) }

// quoteSome lists the first few names.
func quoteSome(names []string) string {
	const maxListed = 8
	if len(names) == 0 {
		return "none"
	}
	var listed []string
	for _, name := range names[:min(len(names), maxListed)] {
		listed = append(listed, quote(name))
	}
	if len(names) > maxListed {
		listed = append(listed, "...")
	}
	return strings.Join(listed, ", ")
}
