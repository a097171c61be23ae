package scan

import (
	"math"
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

// Learning is slow, so it is bounded in space, and paid for out of the bytes
// scanned: input with no shape to find costs little more than the Validator.
const (
	maxMemory           = 2 << 20   // bytes, roughly
	entrySize           = 128       // bytes for a gap or a place, besides its text
	maxAlternatives     = 48        // gaps that may follow one hole
	freeLearnBytes      = 256 << 10 // bytes that may be learned from before any must be paid for
	learnCost           = 128       // bytes to scan for each byte learned from
	maxNewKeyRows       = 8         // rows that may bring an object new keys before its keys are treated as data
	maxNewKeyRowsIfRead = 24        // the same for an object of which the query reads a key; the keys that it has had stay in the gaps
	warmUpRows          = 3         // an input this short is not worth learning
)

// A place is a position in the tree of a row. It fixes which brackets are
// open, so whatever has followed a scalar at one place may do so again.
type place struct {
	keys                      *jsontext.Keys // nil unless the value here is wanted
	beside                    *jsontext.Keys // at a free key, those that are wanted of its object
	newKeyRows, lastNewKeyRow int            // how many learned rows brought a new key here, and the last that did
}

// hasFreeKeys reports whether the keys of the object here are treated as data, as suits labels and ids. The query must read none of them.
func (p *place) hasFreeKeys() bool {
	return p.newKeyRows > maxNewKeyRows && (p.keys == nil || p.keys.IsLeaf())
}

// takesNewKeysAsData is hasFreeKeys for an object of which the query reads a key. It applies only to keys that are new and not wanted.
func (p *place) takesNewKeysAsData() bool { return p.newKeyRows > maxNewKeyRowsIfRead }

// HasFreeKeysOn reports whether a path leads into an object with free keys. Recording its offset would slow the scan.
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
	to   edge
}

type edge uint8

const (
	member edge = iota
	element
	freeKey
	freeMember
)

// A state is the context from which the next gap is predicted. It includes the
// place before the last, to tell apart shapes that have a key in common.
type state struct {
	last, before *place
	hole         hole
	isSpaced     bool // a space came before the scalar, so the writer is likely to use more
}

// stateAfter returns the state that follows the scalar at i.
func (l *learner) stateAfter(i int, here *place, kind hole) state {
	return state{here, l.state.last, kind, l.row[i-1] == ' '}
}

type learner struct {
	root        *place
	places      map[step]*place
	follows     map[state]*gap
	memory      int
	rows        int
	stale       bool  // some gaps spell out keys that have become free
	unpaidBytes int64 // how many bytes must be scanned to pay for past learning

	// The row being learned from.
	row      string
	state    state
	gapStart int
	bounds   []bound
}

// learn adds the shape of a valid row that replay did not recognise.
func (sh *Shapes) learn(row string, keys *jsontext.Keys) {
	sh.rows++
	if sh.rows <= warmUpRows || sh.unpaidBytes > freeLearnBytes*learnCost || len(row) > freeLearnBytes {
		return
	}
	sh.unpaidBytes = max(sh.unpaidBytes, 0) + int64(len(row))*learnCost
	if sh.root == nil || sh.memory > maxMemory {
		sh.root, sh.places, sh.memory, sh.stale = &place{keys: keys}, map[step]*place{}, 0, true
	}
	if sh.stale {
		sh.follows, sh.stale = map[state]*gap{}, false
	}
	sh.row, sh.state, sh.gapStart, sh.bounds = row, state{}, 0, nil
	sh.contents(0, sh.root)
	sh.addGap(len(row), state{})
	sh.first = sh.gapAfter(state{})
	sh.row = ""
	if sh.stale {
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
			next, i = l.key(i, here)
		}
		i = l.value(i, l.placeAt(next))
	}
	return i
}

// key learns from the key at i, in an object whose keys are not all free. It returns the step to its value, and where that begins.
func (l *learner) key(i int, object *place) (next step, value int) {
	next.from = object
	next.key, value = jsontext.KeyAt(l.row, i)
	if !object.takesNewKeysAsData() || l.places[next] != nil || object.keys.Find(next.key) != nil {
		return next, value
	}
	here := l.placeAt(step{from: object, to: freeKey})
	here.beside = object.keys
	l.addGap(i+1, l.stateAfter(i, here, keyHole))
	l.gapStart = jsontext.SkipValue(l.row, i) - 1
	return step{from: object, to: freeMember}, value
}

func (l *learner) value(i int, here *place) (end int) {
	if here.keys != nil {
		l.bounds = append(l.bounds, bound{here.keys.Start(), i - l.gapStart})
	}
	switch l.row[i] {
	case '{', '[':
		end = l.contents(i, here)
	case '"':
		end = jsontext.SkipValue(l.row, i)
		l.addGap(i+1, l.stateAfter(i, here, stringHole))
		l.gapStart = end - 1
	default:
		end = jsontext.SkipValue(l.row, i)
		l.addGap(i, l.stateAfter(i, here, bareHole))
		l.gapStart = end
	}
	if here.keys != nil {
		l.bounds = append(l.bounds, bound{here.keys.End(), end - l.gapStart})
	}
	return end
}

func (l *learner) placeAt(s step) *place {
	p := l.places[s]
	if p == nil {
		p = new(place)
		if s.from.keys != nil && s.to == member {
			p.keys = s.from.keys.Find(s.key)
		}
		if object := s.from; s.to == member && object.lastNewKeyRow != l.rows {
			object.newKeyRows++
			object.lastNewKeyRow = l.rows
			l.stale = l.stale || object.hasFreeKeys() || object.newKeyRows == maxNewKeyRowsIfRead+1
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
	g, text, bounds := l.gapAfter(l.state), l.row[l.gapStart:end], l.bounds
	l.state, l.bounds = next, nil
	for tried := 1; g.size > 0; g, tried = g.other, tried+1 {
		if g.text == text || tried == maxAlternatives {
			return
		}
		if g.then == keyHole && strings.HasPrefix(text, g.text) { // it would fit too, so it must be tried later
			*g = gap{other: new(*g)}
			break
		}
		if g.other == nil {
			g.other = new(gap)
		}
	}
	g.gapDetail = &gapDetail{text: strings.Clone(text), bounds: bounds}
	g.size, g.then = uint8(min(len(text), 33)), next.hole
	g.lines = int32(strings.Count(text, "\n"))
	g.hasRecords = g.lines > 0 || len(bounds) > 0
	g.unused = math.MaxUint32
	for i := range min(len(text), 32) {
		g.unused <<= 1 // Go 1.26.8 miscompiles one shift by len(text) beside that min
		g.head[i/8] |= uint64(text[i]) << (i % 8 * 8)
	}
	for i := range min(len(text), 16) {
		g.mask[i/8] |= 0xFF << (i % 8 * 8)
	}
	if next.hole == keyHole {
		g.wanted, g.initials = next.last.beside, next.last.beside.Initials()
	}
	if next.hole != endOfRow {
		g.next = l.gapAfter(next)
	}
	l.memory += entrySize + len(text)
}
