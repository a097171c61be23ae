package diagnose

import (
	"strings"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/spelling"
)

const (
	mostValues      = 200_000
	mostPaths       = 5000
	longestPath     = 200
	mostComparisons = 1_000_000 // of spellings, since thousands of fields may be absent
)

// A catalog lists the paths in some rows, and inside the strings there that hold JSON.
type catalog struct {
	paths     []string
	seen      map[string]bool
	envelopes map[string]bool // the keys of a row that hold arrays
	hasAt     bool

	values, comparisons int
}

func newCatalog(rows []string, hasAt bool) *catalog {
	c := &catalog{seen: map[string]bool{}, envelopes: map[string]bool{}, hasAt: hasAt}
	for _, row := range rows {
		c.walk("", row)
	}
	return c
}

// meant returns the known path that an absent one most likely stands for, or "".
func (c *catalog) meant(path string) string {
	c.comparisons += len(c.paths)
	if c.comparisons > mostComparisons {
		return ""
	}
	suffix := "." + path
	for _, known := range c.paths {
		if outer, ok := strings.CutSuffix(known, suffix); ok {
			if c.envelopes[outer] && !c.hasAt {
				return known + ", or --at " + outer
			}
			return known
		}
	}
	closest, _ := spelling.Closest([]string{path}, c.paths)
	if closest == path {
		return "" // the catalog looks through more arrays than a path does
	}
	return closest
}

func (c *catalog) isFull() bool { return c.values >= mostValues || len(c.paths) >= mostPaths }

func (c *catalog) walk(path, value string) {
	c.values++
	if c.isFull() || len(path) > longestPath {
		return
	}
	switch value[0] {
	case '{':
		for key, member := range jsontext.Members(value) {
			inner := field.AppendKey(path, key)
			if !c.seen[inner] && !c.isFull() {
				c.seen[inner], c.paths = true, append(c.paths, inner)
				c.envelopes[inner] = path == "" && member[0] == '['
			}
			c.walk(inner, member)
		}
	case '[':
		for element := range jsontext.Elements(value) {
			if element[0] != '[' {
				c.walk(path, element)
			}
		}
	case '"':
		if strings.HasPrefix(value, `"{`) {
			text, _ := jsontext.StringAt(value, 0)
			if object, problem := jsontext.Check(text); problem == "" {
				c.walk("json("+path+")", object)
			}
		}
	}
}
