package diagnose

import (
	"errors"
	"strings"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/typecheck"
)

// meant returns the field of the sample that path most likely stands for, or "".
func (p prober) meant(path string) string {
	c := &catalog{seen: map[string]bool{}, envelopes: map[string]bool{}}
	_ = winnow.FromSource(p.sample).SkipBadRows().WriteJSON(p.ctx, c) // it fails once the catalog is full
	for _, known := range c.paths {
		if outer, ok := strings.CutSuffix(known, "."+path); ok {
			if c.envelopes[outer] && !p.HasAt {
				return known + ", or --at " + outer
			}
			return known
		}
	}
	closest, _ := typecheck.Closest([]string{path}, c.paths)
	return closest
}

const (
	mostValues  = 200_000
	mostPaths   = 5000
	longestPath = 200
)

// A catalog lists the paths in the JSON Lines written to it, and inside the strings there that hold JSON.
type catalog struct {
	paths     []string
	seen      map[string]bool
	envelopes map[string]bool // the keys of a row that hold arrays
	values    int
}

var errFull = errors.New("the catalog is full")

func (c *catalog) isFull() bool { return c.values >= mostValues || len(c.paths) >= mostPaths }

func (c *catalog) Write(lines []byte) (int, error) {
	for row := range strings.Lines(string(lines)) {
		if c.walk("", row); c.isFull() {
			return 0, errFull
		}
	}
	return len(lines), nil
}

func (c *catalog) walk(path, value string) {
	if c.values++; c.isFull() || len(path) > longestPath {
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
