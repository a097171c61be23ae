// Package field parses paths, and finds what they reach in a value.
package field

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/syntax"
)

// MaxSegments bounds the length of a path, and how deep calls nest.
const MaxSegments = 32

// A Path leads from a value to the values inside it. With no segments it is the value itself.
type Path struct {
	segments []segment
	after    string // the text of the call that it follows, if any
}

type segment struct {
	key     string
	quoted  bool // exactly one key: never joined, never an index
	isIndex bool
	index   int
	joins   []string // key joined with the next segment, with the next two, and so on
}

func plainSegment(key string) segment {
	s := segment{key: key, isIndex: isInteger(key)}
	if s.isIndex {
		s.index, _ = strconv.Atoi(key) // too large a one is clamped, and so past any array
		s.index = max(s.index, -math.MaxInt)
	}
	return s
}

func isInteger(s string) bool {
	digits := strings.TrimPrefix(s, "-")
	return s == "0" || digits != "" && digits[0] != '0' && strings.Trim(digits, "0123456789") == ""
}

func newPath(segments []segment) Path {
	for end := 0; end < len(segments); end++ {
		start := end
		for !segments[start].quoted && end+1 < len(segments) && !segments[end+1].quoted {
			end++
		}
		// Every join is a slice of the whole run's, so they take no memory of their own.
		run := Path{segments: segments[start : end+1]}.Name()
		for i := start; i < end; i++ {
			size := len(segments[i].key)
			for _, next := range segments[i+1 : end+1] {
				size += 1 + len(next.key)
				segments[i].joins = append(segments[i].joins, run[:size])
			}
			run = run[len(segments[i].key)+1:]
		}
	}
	return Path{segments: segments}
}

// Keys returns the text of each segment.
func (p Path) Keys() []string {
	keys := make([]string, len(p.segments))
	for i := range p.segments {
		keys[i] = p.segments[i].key
	}
	return keys
}

// Name returns the segments joined with dots.
func (p Path) Name() string { return strings.Join(p.Keys(), ".") }

// Len returns how many segments the path has.
func (p Path) Len() int { return len(p.segments) }

// LeastLength returns the length of the keys, each with a dot before it.
func (p Path) LeastLength() (length int) {
	for i := range p.segments {
		length += len(".") + len(p.segments[i].key)
	}
	return length
}

// Inside returns what is left of allowed once p has been followed, which is "."
// if p is at or under it. It is false if p may reach anything that lies beside it.
func (p Path) Inside(allowed Path) (rest Path, ok bool) {
	shared := min(p.Len(), allowed.Len())
	for i, want := range allowed.segments[:shared] {
		got := p.segments[i]
		isJoined := len(got.joins) > 0 || i > 0 && len(p.segments[i-1].joins) > 0
		// An index and the key that spells it differ in arrays, and a quoted key is never part of a dotted one.
		if got.key != want.key || got.isIndex != want.isIndex || want.quoted && isJoined {
			return Path{}, false
		}
	}
	return allowed.Suffix(shared), true
}

// BeginsWithIndex reports whether the first segment picks an element of an array.
func (p Path) BeginsWithIndex() bool { return !p.IsRoot() && p.segments[0].isIndex }

// Prefix returns the path of the first n segments.
func (p Path) Prefix(n int) Path {
	segments := slices.Clone(p.segments[:n])
	for i := range segments {
		segments[i].joins = segments[i].joins[:min(len(segments[i].joins), n-i-1)]
	}
	return Path{segments: segments}
}

// Suffix returns the path of the segments after the first n.
func (p Path) Suffix(n int) Path { return Path{segments: p.segments[n:]} }

// A Segment is a step of a path, for following it through something other than values.
type Segment struct {
	Keys     []string // its own, then that joined with the next segment, with the next two, and so on
	IsIndex  bool
	Index    int
	IsQuoted bool
}

// Segments returns the steps of the path.
func (p Path) Segments() []Segment {
	segments := make([]Segment, len(p.segments))
	for i := range segments {
		segments[i] = Segment{p.Suffix(i).FirstKeys(), p.segments[i].isIndex, p.segments[i].index, p.segments[i].quoted}
	}
	return segments
}

// AppendKey spells the path to a key, given that to its object. For a row, that is "" or ".".
func AppendKey(object, key string) string {
	switch isRow := object == "" || object == "."; {
	case !syntax.IsWord(key) || isInteger(key) || isRow && needsQuotes(key):
		return strings.TrimSuffix(object, ".") + "[" + syntax.Quote(key) + "]"
	case isRow:
		return key
	}
	return object + "." + key
}

// IsRoot reports whether the path is ".".
func (p Path) IsRoot() bool { return len(p.segments) == 0 }

// FirstKeys returns the keys through which a path other than "." can enter an object.
func (p Path) FirstKeys() []string {
	return append([]string{p.segments[0].key}, p.segments[0].joins...)
}

// String returns the path in the syntax of a query.
func (p Path) String() string {
	if p.IsRoot() {
		return "."
	}
	if len(p.segments) == 1 && needsQuotes(p.segments[0].key) {
		return "[" + syntax.Quote(p.segments[0].key) + "]" // alone, a segment has nothing to be joined with
	}
	text := p.AsSuffix()
	switch first := p.segments[0].key; {
	case text[0] != '.' || text[1] == '[':
		return text
	case !syntax.IsPlainKey(first):
		return ".[" + syntax.Quote(first) + "]" + p.Suffix(1).AsSuffix()
	}
	return text[1:]
}

// needsQuotes reports whether a key cannot be a whole path as it is. A bare "not" could be taken for the keyword.
func needsQuotes(key string) bool {
	return !syntax.IsPlainKey(key) && !isInteger(key) || strings.EqualFold(key, "not")
}

// AsSuffix returns the path as it is written after something else.
func (p Path) AsSuffix() string {
	var text strings.Builder
	for _, s := range p.segments {
		switch {
		case s.quoted:
			text.WriteString("[" + syntax.Quote(s.key) + "]")
		case s.isIndex:
			text.WriteString("[" + s.key + "]")
		case syntax.IsWord(s.key):
			text.WriteString("." + s.key)
		default:
			text.WriteString(".[" + syntax.Quote(s.key) + "]")
		}
	}
	return text.String()
}

// After returns the path with the text of the call that it follows, for its errors to show.
func (p Path) After(call string) Path { return Path{p.segments, call} }

// OfKey returns the path that reads a key, or a dotted spelling under it. Unlike a path in a query, it is never an index.
func OfKey(key string) Path { return Path{segments: []segment{{key: key}}} }

// Under returns the path that follows p from exactly one key.
func (p Path) Under(key string) Path {
	return Path{segments: append([]segment{{key: key, quoted: true}}, p.segments...)}
}

// Join returns the path that follows p and then next.
func (p Path) Join(next Path) Path {
	segments := slices.Concat(p.segments, next.segments)
	for i := range segments {
		segments[i].joins = nil
	}
	return newPath(segments)
}

// HasIndex reports whether a segment picks an element of an array.
func (p Path) HasIndex() bool {
	return slices.ContainsFunc(p.segments, func(s segment) bool { return s.isIndex })
}

// Head returns the first key up to its first dot, or "" for ".". Two paths with different heads never reach the same value.
func (p Path) Head() string {
	if p.IsRoot() {
		return ""
	}
	head, _, _ := strings.Cut(p.segments[0].key, ".")
	return head
}
