package field

import (
	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

// Columns gives the place of each key in the records that a step makes.
type Columns map[string]int

// A ColumnLocator finds what a path reaches in such a record without searching its keys.
type ColumnLocator struct {
	path  Path
	tries []columnTry // in the order in which Walk would make them
}

type columnTry struct{ column, next int }

// NewColumnLocator returns the locator of a path that is not ".".
func NewColumnLocator(p Path, columns Columns) *ColumnLocator {
	l := &ColumnLocator{path: p}
	for n, key := range p.FirstKeys() {
		if column, ok := columns[key]; ok {
			l.tries = append(l.tries, columnTry{column, n + 1})
		}
	}
	return l
}

// Locate is Walk for a record with these columns.
func (l *ColumnLocator) Locate(record semantics.Value, a *arena.Arena) (v semantics.Value, many bool) {
	for _, t := range l.tries {
		v, many = record.Column(t.column), false
		if t.next < l.path.Len() {
			v, many = l.path.walkFrom(v, t.next, a)
		}
		if v.Kind() != semantics.KindMissing {
			break
		}
	}
	return v, many
}
