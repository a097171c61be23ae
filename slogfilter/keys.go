package slogfilter

import (
	"log/slog"

	"github.com/winnow/winnow/internal/expr"
)

// A use says how much of a member a condition may read.
type use uint8

const (
	unread   use = iota
	onTheWay     // a path goes through it
	whole
)

// A keySet has the keys that a condition may read, at any depth. Leaving out the depth only makes it read more.
type keySet struct {
	all    bool
	keys   []key
	places map[string]int // in keys

	level, message, time bool
}

type key struct {
	name string
	use  use
}

func keysOf(n *expr.Cond) keySet {
	s := keySet{all: n.Needs()&expr.CallersCode != 0, places: map[string]int{}}
	for _, f := range n.AppendReads(nil) {
		for path := range f.Paths {
			s.all = s.all || path.Path.IsRoot()
			segments := path.Path.Segments()
			for i, segment := range segments {
				// The last of a segment's keys may reach the end of the path.
				for joined, name := range segment.Keys {
					s.add(name, i+joined == len(segments)-1)
				}
			}
		}
	}
	s.level, s.message, s.time = s.useOf(slog.LevelKey) != unread, s.useOf(slog.MessageKey) != unread, s.useOf(slog.TimeKey) != unread
	return s
}

func (s *keySet) add(name string, endsPath bool) {
	place, exists := s.places[name]
	if !exists {
		place = len(s.keys)
		s.places[name] = place
		s.keys = append(s.keys, key{name, onTheWay})
	}
	if endsPath {
		s.keys[place].use = whole
	}
}

func (s *keySet) useOf(name string) use {
	const few = 8 // that are quicker to compare than to hash
	if s.all {
		return whole
	}
	if len(s.keys) > few {
		if place, exists := s.places[name]; exists {
			return s.keys[place].use
		}
		return unread
	}
	for i := range s.keys {
		if s.keys[i].name == name {
			return s.keys[i].use
		}
	}
	return unread
}
