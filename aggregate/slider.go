package aggregate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/semantics"
)

// A Slider computes an aggregate that Grows over a queue of accumulators, its parts. A result
// does not go through all the items, as merging the parts would, unless it holds them all.
type Slider interface {
	// Push adds a part, which must not change while it is in the queue. Its place is that of its rows among those of the others.
	Push(part Accumulator, place int)
	// Pop removes the first part of the queue, which it is given again.
	Pop(part Accumulator)
	// Result is that of the parts merged in the order of their places.
	Result() semantics.Value
	// Size is roughly how many bytes it holds besides the parts.
	Size() int
}

// mapEntrySize is roughly what a map takes for a string and a pointer.
const mapEntrySize = 48

// A distinctSlider has the last part that holds each key.
type distinctSlider map[string]*distinct

func (s distinctSlider) Push(part Accumulator, _ int) {
	pushed := part.(*distinct)
	for key := range pushed.seen.All {
		s[key] = pushed
	}
}

func (s distinctSlider) Pop(part Accumulator) {
	popped := part.(*distinct)
	for key := range popped.seen.All {
		if s[key] == popped {
			delete(s, key)
		}
	}
}

func (s distinctSlider) Result() semantics.Value { return semantics.Count(len(s)) }
func (s distinctSlider) Size() int               { return mapEntrySize * len(s) }

// A listItem is an item of a part, and where it stands among those of all parts.
type listItem struct {
	part         *list
	place, index int
}

func (a listItem) compare(b listItem) int {
	return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.index, b.index))
}

// listOf returns the items in the order of the rows. It reorders them.
func listOf(items []listItem) semantics.Value {
	slices.SortFunc(items, listItem.compare)
	var whole list
	for _, item := range items {
		whole.Add(item.part.items[item.index])
	}
	return whole.Result()
}

type listSlider struct {
	items    []listItem
	tooLarge int // parts
}

func (s *listSlider) Push(part Accumulator, place int) {
	pushed := part.(*list)
	if pushed.tooLarge {
		s.tooLarge++
	}
	for i := range pushed.items {
		s.items = append(s.items, listItem{pushed, place, i})
	}
}

func (s *listSlider) Pop(part Accumulator) {
	popped := part.(*list)
	if popped.tooLarge {
		s.tooLarge--
	}
	clear(s.items[:len(popped.items)])
	s.items = s.items[len(popped.items):]
}

func (s *listSlider) Result() semantics.Value {
	if s.tooLarge > 0 {
		return errLongList
	}
	return listOf(slices.Clone(s.items))
}

func (s *listSlider) Size() int { return len(s.items) * mem.SizeOf[listItem]() }

// A distinctListSlider has, for each key, the items that are its earliest or will be as parts leave.
// Those are in the order of the queue and also in that of the rows.
type distinctListSlider struct {
	earliest map[string]*[]listItem
	size     int
	tooLarge int // parts
}

func (s *distinctListSlider) Push(part Accumulator, place int) {
	pushed := part.(*list)
	if pushed.tooLarge {
		s.tooLarge++
	}
	for i := range pushed.items {
		key := pushed.seen.At(i)
		items := s.earliest[key]
		if items == nil {
			items = new([]listItem)
			s.earliest[strings.Clone(key)] = items
			s.size += mapEntrySize + len(key)
		}
		kept := len(*items)
		for kept > 0 && (*items)[kept-1].place > place {
			kept--
		}
		s.size += (kept + 1 - len(*items)) * mem.SizeOf[listItem]()
		*items = append((*items)[:kept], listItem{pushed, place, i})
	}
}

func (s *distinctListSlider) Pop(part Accumulator) {
	popped := part.(*list)
	if popped.tooLarge {
		s.tooLarge--
	}
	for i := range popped.items {
		key := popped.seen.At(i)
		items := s.earliest[key]
		if (*items)[0].part == popped {
			(*items)[0] = listItem{}
			*items = (*items)[1:]
			s.size -= mem.SizeOf[listItem]()
		}
		if len(*items) == 0 {
			delete(s.earliest, key)
			s.size -= mapEntrySize + len(key)
		}
	}
}

func (s *distinctListSlider) Result() semantics.Value {
	if s.tooLarge > 0 {
		return errLongList
	}
	first := make([]listItem, 0, len(s.earliest))
	for _, items := range s.earliest {
		first = append(first, (*items)[0])
	}
	return listOf(first)
}

func (s *distinctListSlider) Size() int { return s.size }
