// Package describe sums up what rows hold at each path, in bounded memory.
package describe

import (
	"strings"

	"github.com/winnow/winnow/internal/cli/render"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// The bounds on the paths that are tracked. Keys that are ids would pass any bound.
const (
	mostTopKeys = 1000
	mostKeys    = 250  // of any other object
	mostPaths   = 3000 // below the top
	deepest     = 16
	longestKey  = 256
)

// A Summary is an io.Writer of valid JSON Lines, which takes whole rows at a time.
type Summary struct {
	root   path
	rows   int64
	nested int // paths below the top
	scratch
	unescaped []byte
}

type kind uint8

const (
	kindString kind = iota
	kindTime
	kindNumber
	kindBool
	kindNull
	kindObject
	kindArray
	kinds
)

var kindNames = [kinds]string{"string", "time", "number", "boolean", "null", "object", "array"}

// A path is what has been seen there. As in a query, it goes through arrays.
type path struct {
	key      string
	depth    int
	children []*path // in the order first seen
	byKey    map[string]*path
	next     *path // the sibling that came after it last time
	first    *path // the child that came first last time
	hasMore  bool  // some of its keys are not tracked

	rows, lastRow int64
	own, items    [kinds]int64 // how many values of each kind stand there, and inside arrays there
	scalars       int64
	common        commonValues
	example       commonValue

	numbers, times, numerals, lengths span
	hasWords                          bool // some string is no numeral
	lacksOffset                       bool // some time does, so its zone is not known
}

// A span is the least and the greatest of some values, which are missing until there is one.
type span struct{ least, greatest semantics.Value }

func (s *span) isEmpty() bool { return s.least.IsNull() }

func (s *span) add(v semantics.Value) {
	switch {
	case v.IsNaN():
	case s.isEmpty():
		s.least = v.Clone()
		s.greatest = s.least
	case isLess(s.greatest, v):
		s.greatest = v.Clone()
	case isLess(v, s.least):
		s.least = v.Clone()
	}
}

func isLess(a, b semantics.Value) bool {
	if a.Kind() == semantics.KindTime {
		return a.Time().Before(b.Time())
	}
	return semantics.Order{}.Compare(a, b) < 0
}

// Rows returns how many there have been.
func (s *Summary) Rows() int64 { return s.rows }

func (s *Summary) Write(lines []byte) (int, error) {
	for row := range strings.Lines(jsontext.AsString(lines)) {
		s.rows++
		s.object(&s.root, row, 0)
	}
	return len(lines), nil
}

// object takes the one that begins at row[i], and returns its end.
func (s *Summary) object(p *path, row string, i int) int {
	guess := &p.first
	i, more := jsontext.Next(row, i+1)
	for ; more; i, more = jsontext.Next(row, i) {
		key, start := jsontext.KeyAt(row, i)
		if *guess == nil || (*guess).key != key {
			*guess = s.child(p, key)
		}
		child := *guess
		if child == nil {
			i = jsontext.SkipValue(row, start)
			continue
		}
		if child.lastRow != s.rows {
			child.lastRow = s.rows
			child.rows++
		}
		i = s.value(child, &child.own, row, start)
		guess = &child.next
	}
	return i
}

// child returns nil if there is no room for another path.
func (s *Summary) child(p *path, key string) *path {
	if child := p.byKey[key]; child != nil {
		return child
	}
	isFull := len(p.children) == mostTopKeys
	if p.depth > 0 {
		isFull = len(p.children) == mostKeys || s.nested == mostPaths || p.depth == deepest
	}
	if isFull || len(key) > longestKey {
		p.hasMore = true
		return nil
	}
	if p.depth > 0 {
		s.nested++
	}
	if p.byKey == nil {
		p.byKey = map[string]*path{}
	}
	child := &path{key: strings.Clone(key), depth: p.depth + 1}
	p.byKey[child.key] = child
	p.children = append(p.children, child)
	return child
}

// value takes the one that begins at row[i], counts its kind, and returns its end.
func (s *Summary) value(p *path, counts *[kinds]int64, row string, i int) int {
	switch row[i] {
	case '{':
		counts[kindObject]++
		return s.object(p, row, i)
	case '[':
		counts[kindArray]++
		return s.array(p, row, i)
	}
	end := jsontext.SkipValue(row, i)
	text := row[i:end]
	switch row[i] {
	case '"':
		text = text[:len(text)-1]
		if jsontext.IsEscaped(text) {
			s.unescaped = jsontext.AppendUnescaped(append(s.unescaped[:0], '"'), text[1:])
			text = jsontext.AsString(s.unescaped)
		}
		counts[p.addString(text[1:])]++
	case 't', 'f':
		counts[kindBool]++
	case 'n':
		counts[kindNull]++
	default:
		counts[kindNumber]++
		p.numbers.add(semantics.Raw(text))
	}
	if p.scalars == 0 || p.example.text == "null" && text != "null" {
		p.example = commonValue{text: strings.Clone(text[:min(len(text), longestValue)]), isCut: len(text) > longestValue}
	}
	p.scalars++
	p.common.add(text, &s.scratch)
	return end
}

func (s *Summary) array(p *path, row string, i int) int {
	length := 0
	i, more := jsontext.Next(row, i+1)
	for ; more; i, more = jsontext.Next(row, i) {
		i = s.value(p, &p.items, row, i)
		length++
	}
	p.lengths.add(semantics.Count(length))
	return i
}

func (p *path) addString(text string) kind {
	v := semantics.BorrowedString(text)
	if t, isTime := v.SpelledTime(); isTime {
		p.times.add(t)
		p.lacksOffset = p.lacksOffset || !render.HasOffset(v, t)
		return kindTime
	}
	p.hasWords = p.hasWords || !jsontext.IsNumeral(text)
	if !p.hasWords {
		p.numerals.add(semantics.Raw(text))
	}
	return kindString
}
