package field

import (
	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// A Locator finds what a path reaches in a raw row from the offsets of the scan
// that validated it, without passing over the text again.
type Locator struct {
	path  Path
	tries []try // in the order in which Walk would make them
}

// A try is a key that the scan looked for, and the segment that comes after it.
type try struct {
	start, end int
	next       int
	onTheWay   bool // if it is an object, the tries before this one have covered its inside
}

// NewLocator adds to keys those that the path, which is not ".", can start
// with: its segments one by one, and at each of those the joined ones.
func NewLocator(p Path, keys *jsontext.Keys) Locator {
	l := Locator{path: p}
	l.addTries(keys, 0)
	return l
}

func (l *Locator) addTries(object *jsontext.Keys, i int) {
	s := l.path.segments[i]
	member, onTheWay := object.Add(s.key), i+1 < len(l.path.segments)
	if onTheWay {
		l.addTries(member, i+1)
	}
	l.tries = append(l.tries, try{member.Start(), member.End(), i + 1, onTheWay})
	for n, key := range s.joins {
		joined := object.Add(key)
		l.tries = append(l.tries, try{joined.Start(), joined.End(), i + n + 2, false})
	}
}

// Locate is Walk for the row with these offsets, in which no key was Repeated.
func (l *Locator) Locate(row string, offsets *jsontext.Offsets, a *arena.Arena) (semantics.Value, bool) {
	for i := range l.tries {
		t := &l.tries[i]
		start := offsets.Bounds[t.start]
		if start == 0 {
			continue
		}
		text := row[start:offsets.Bounds[t.end]]
		if t.next == len(l.path.segments) {
			if text[0] != '"' {
				return semantics.Raw(text), false
			}
			inside := text[1 : len(text)-1]
			if offsets.Escaped && jsontext.IsEscaped(inside) {
				inside = a.Unescape(inside)
			}
			return semantics.BorrowedString(inside), false
		}
		if text[0] == '[' || text[0] == '{' && !t.onTheWay {
			if v, many := l.path.walkFrom(semantics.Raw(text), t.next, a); v.Kind() != semantics.KindMissing {
				return v, many
			}
		}
	}
	return semantics.Value{}, false
}
