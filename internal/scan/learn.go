package scan

import (
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

// Learning is slow, so it is bounded in space, and paid for out of the bytes
// scanned: input with no shape to find costs little more than the Validator.
const (
	maxMemory     = 2 << 20 // bytes, roughly
	entrySize     = 128     // of a gap or a place, besides its text
	maxRivals     = 48      // gaps that may follow one hole
	freeLessons   = 256 << 10
	lessonPrice   = 128 // bytes scanned for each byte learned from
	mostSurprises = 8   // lessons in which an object may bring new keys before they are taken for data
	rowsUnshaped  = 3   // an input this short is not worth learning
)

// A place is a position in the tree of a row. It fixes which brackets are
// open, so whatever has followed a scalar at one place may do so again.
type place struct {
	keys                    *jsontext.Keys // nil unless the value here is wanted
	surprises, lastSurprise int            // how many lessons brought a new key here, and the last that did
}

// hasFreeKeys reports whether the keys of an object here are holes, as suits labels and ids. None of them may be wanted.
func (p *place) hasFreeKeys() bool {
	return p.surprises > mostSurprises && (p.keys == nil || p.keys.IsLeaf())
}

// HasFreeKeysOn reports whether a path leads into an object whose keys are holes. To locate it would end that, and slow the scan.
func (sh *Shapes) HasFreeKeysOn(path []string) bool {
	for here := sh.root; here != nil && len(path) > 0; path = path[1:] {
		if here.hasFreeKeys() {
			return true
		}
		here = sh.places[step{from: here, key: path[0]}]
	}
	return false
}

type step struct {
	from *place
	key  string
	to   part
}

type part uint8

const (
	member part = iota
	element
	freeKey
	freeMember
)

// A state is what the next gap is predicted from. The place before the last
// tells layouts apart that share a key.
type state struct {
	last, before *place
	hole         hole
}

type learner struct {
	root    *place
	places  map[step]*place
	follows map[state]*gap
	memory  int
	rows    int
	stale   bool  // some gaps spell out keys that have become free
	debt    int64 // in bytes to be scanned

	// The row being learned from.
	row      string
	state    state
	gapStart int
	marks    []mark
}

// learn takes a valid row that replay did not know.
func (sh *Shapes) learn(row string, keys *jsontext.Keys) {
	if sh.rows++; sh.rows <= rowsUnshaped || sh.debt > freeLessons*lessonPrice || len(row) > freeLessons {
		return
	}
	sh.debt = max(sh.debt, 0) + int64(len(row))*lessonPrice
	if sh.root == nil || sh.memory > maxMemory {
		sh.root, sh.places, sh.memory, sh.stale = &place{keys: keys}, map[step]*place{}, 0, true
	}
	if sh.stale {
		sh.follows, sh.stale = map[state]*gap{}, false
	}
	sh.row, sh.state, sh.gapStart, sh.marks = row, state{}, 0, nil
	sh.contents(0, sh.root)
	sh.addGap(len(row), state{})
	if sh.first, sh.row = sh.gapAfter(state{}), ""; sh.stale {
		sh.first = nil // so that the next row is learned from
	}
}

// contents learns from the object or array at i, and returns its end.
func (l *learner) contents(i int, here *place) int {
	isArray := l.row[i] == '['
	i, more := jsontext.Next(l.row, i+1)
	for ; more; i, more = jsontext.Next(l.row, i) {
		next := step{from: here}
		switch {
		case isArray:
			next.to = element
		case here.hasFreeKeys():
			l.value(i, l.placeAt(step{from: here, to: freeKey}))
			_, i = jsontext.KeyAt(l.row, i)
			next.to = freeMember
		default:
			next.key, i = jsontext.KeyAt(l.row, i)
		}
		i = l.value(i, l.placeAt(next))
	}
	return i
}

func (l *learner) value(i int, here *place) (end int) {
	if here.keys != nil {
		l.marks = append(l.marks, mark{here.keys.Start(), i - l.gapStart})
	}
	switch l.row[i] {
	case '{', '[':
		end = l.contents(i, here)
	case '"':
		end = jsontext.SkipValue(l.row, i)
		l.addGap(i+1, state{here, l.state.last, stringHole})
		l.gapStart = end - 1
	default:
		end = jsontext.SkipValue(l.row, i)
		l.addGap(i, state{here, l.state.last, bareHole})
		l.gapStart = end
	}
	if here.keys != nil {
		l.marks = append(l.marks, mark{here.keys.End(), end - l.gapStart})
	}
	return end
}

func (l *learner) placeAt(s step) *place {
	p := l.places[s]
	if p == nil {
		if p = new(place); s.from.keys != nil && s.to == member {
			p.keys = s.from.keys.Find(s.key)
		}
		if object := s.from; s.to == member && object.lastSurprise != l.rows {
			object.surprises, object.lastSurprise = object.surprises+1, l.rows
			l.stale = l.stale || object.hasFreeKeys()
		}
		s.key = strings.Clone(s.key)
		l.places[s] = p
		l.memory += entrySize + len(s.key)
	}
	return p
}

// gapAfter returns the first gap that follows a state. A new one is empty
// until the next addGap, which always comes within the same row.
func (l *learner) gapAfter(s state) *gap {
	g := l.follows[s]
	if g == nil {
		g = new(gap)
		l.follows[s] = g
	}
	return g
}

// addGap learns the gap that ends at end, and moves on to the state after it.
func (l *learner) addGap(end int, next state) {
	g, text, marks := l.gapAfter(l.state), l.row[l.gapStart:end], l.marks
	l.state, l.marks = next, nil
	for rivals := 1; g.text != ""; g, rivals = g.other, rivals+1 {
		if g.text == text || rivals == maxRivals {
			return
		}
		if g.other == nil {
			g.other = new(gap)
		}
	}
	g.text, g.then, g.marks, g.lines = strings.Clone(text), next.hole, marks, int32(strings.Count(text, "\n"))
	for i := range min(len(text), 16) {
		g.head[i/8] |= uint64(text[i]) << (i % 8 * 8)
		g.mask[i/8] |= 0xFF << (i % 8 * 8)
	}
	if next.hole != endOfRow {
		g.next = l.gapAfter(next)
	}
	l.memory += entrySize + len(text)
}
