package operator

import (
	"maps"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/hashagg"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/window"
	"github.com/winnow/winnow/semantics"
)

// Sliding windows are shuffled by their other keys and by block: as many consecutive windows as overlap.
// So a pane goes to two machines at most, and none gets all of time. A state is the start of its block, and then groups of panes.

// slides reports whether a step has windows that overlap. Others are their panes, and are shuffled as any key is.
func slides(s *check.Step) bool { return s.Window != nil && s.Window.Overlap() > 1 }

func blockSize(s *check.Step) time.Duration { return time.Duration(s.Window.Overlap()) * s.Window.Step }

type windowShuffler struct{ statsShuffler }

func (s *windowShuffler) Flush() {
	for i := range s.Len() {
		group := s.Group(i)
		pane := group.Keys[s.step.Window.Key].Time()
		first, last := s.blockOf(s.step.Window.First(pane)), s.blockOf(s.step.Window.Last(pane))
		encoded := group.Encode(s.step)
		s.send(first, group.Keys, encoded)
		if !last.Equal(first) {
			s.send(last, group.Keys, encoded)
		}
	}
	s.startAgain()
}

// blockOf returns the start of a window's block. Blocks count from the zero time, before which no window starts.
func (s *windowShuffler) blockOf(start time.Time) time.Time { return start.Truncate(blockSize(s.step)) }

func (s *windowShuffler) send(block time.Time, keys []semantics.Value, group []byte) {
	keys = slices.Clone(keys)
	keys[s.step.Window.Key] = semantics.Time(block)
	s.emit(hashagg.ShuffleKey(nil, keys...), appendBytes(pack.Append(nil, semantics.Time(block)), group))
}

func appendBytes(dst, data []byte) []byte {
	return pack.Append(dst, semantics.String(jsontext.AsString(data)))
}

type windowMerger struct {
	step   *check.Step
	block  semantics.Value
	groups map[time.Time]hashagg.Group // by pane
}

func newWindowMerger(s *check.Step) Merger {
	return &windowMerger{step: s, groups: map[time.Time]hashagg.Group{}}
}

func (m *windowMerger) Merge(state []byte) error {
	if len(state) == 0 {
		return nil
	}
	from := pack.NewUnpacker(state)
	m.block = from.NextOf(semantics.KindTime)
	for more := true; more; more = from.More() {
		later, ok := hashagg.DecodeGroup(m.step, []byte(from.NextOf(semantics.KindString).Str()))
		if !ok || later.Keys[m.step.Window.Key].Kind() != semantics.KindTime {
			return ErrDamaged
		}
		m.add(later)
	}
	if !from.Whole() {
		return ErrDamaged
	}
	return nil
}

func (m *windowMerger) add(later hashagg.Group) {
	pane := later.Keys[m.step.Window.Key].Time()
	if own, has := m.groups[pane]; has {
		own.Merge(later)
	} else {
		m.groups[pane] = later
	}
}

func (m *windowMerger) Bytes() []byte {
	if len(m.groups) == 0 {
		return nil
	}
	state := pack.Append(nil, m.block)
	for _, pane := range slices.SortedFunc(maps.Keys(m.groups), time.Time.Compare) {
		state = appendBytes(state, m.groups[pane].Encode(m.step))
	}
	return state
}

// Rows leaves out the windows of other blocks, of which it has only some panes.
func (m *windowMerger) Rows() (rows []byte) {
	unbounded := new(row.New(math.MaxInt64, new(atomic.Bool), time.Time{})) // so neither Add nor Close fails
	panes := window.New(m.step)
	for _, pane := range slices.SortedFunc(maps.Keys(m.groups), time.Time.Compare) {
		_ = panes.Add(m.groups[pane], unbounded)
	}
	end := m.block.Time().Add(blockSize(m.step))
	for start, ok := panes.Next(); ok && start.Before(end); start, ok = panes.Next() {
		_ = panes.Close(unbounded, func(groups window.Window) error {
			if !start.Before(m.block.Time()) {
				rows = appendRow(rows, m.step, groups.AppendColumns(nil, 0))
			}
			return nil
		})
	}
	return rows
}
