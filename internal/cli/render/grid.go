package render

import (
	"fmt"
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// A cell is the JSON text of a value, or "" for a field that its row lacks.
type cell string

func (c cell) isEmpty() bool  { return c == "" || c == "null" }
func (c cell) isString() bool { return c != "" && c[0] == '"' }
func (c cell) isNumber() bool { return c != "" && strings.IndexByte("-0123456789NI", c[0]) >= 0 }

// text returns a string without its quotes and escapes, and any other value as JSON.
func (c cell) text() string {
	switch {
	case c.isString():
		text, _ := jsontext.StringAt(string(c), 0)
		return text
	case c != "" && (c[0] == '{' || c[0] == '['):
		return jsontext.AsString(jsontext.AppendCompact(make([]byte, 0, len(c)), string(c)))
	}
	return string(c)
}

// equals compares values and not their spellings, as groups do: 1.50 is 1.5.
func (c cell) equals(other cell) bool {
	return c == other || c != "" && other != "" && semantics.Equal(semantics.Raw(string(c)), semantics.Raw(string(other)))
}

// maxColumns is what a spreadsheet holds. Without a limit, rows whose keys are ids would give output of quadratic size.
const maxColumns = 16384

// A grid gives each key a column, in the order first seen.
type grid struct {
	names   []string
	columns map[string]int
	cells   []cell
	at      place // of the row at hand
	named   bool  // the query names the columns, so no row has another key
}

func newGrid(names []string) grid {
	g := grid{columns: map[string]int{}, named: names != nil}
	for _, name := range names {
		g.addColumn(name)
	}
	return g
}

func (g *grid) addColumn(name string) int {
	g.columns[name] = len(g.names)
	g.names = append(g.names, name)
	g.cells = append(g.cells, "")
	return len(g.names) - 1
}

// split returns a cell for each column so far, valid until the next call. Of duplicate keys, the last counts.
func (g *grid) split(row string) ([]cell, error) {
	clear(g.cells)
	column := 0
	for key, value := range jsontext.Members(row) {
		if column == len(g.names) || g.names[column] != key {
			var known bool
			column, known = g.columns[key]
			if !known {
				if len(g.names) >= maxColumns {
					return nil, fmt.Errorf("there are over %d different keys; name the columns with select", maxColumns)
				}
				column = g.addColumn(strings.Clone(key))
			}
		}
		g.cells[column] = cell(value)
		column++
	}
	return g.cells, nil
}

// each calls take with the cells of each row.
func (g *grid) each(lines string, take func([]cell)) error {
	for row, at := range rowsOf(lines) {
		g.at = at
		cells, err := g.split(row)
		if err != nil {
			return err
		}
		take(cells)
	}
	return nil
}
