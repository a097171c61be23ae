package hashagg

import (
	"bytes"
	"errors"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/extsort"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/semantics"
)

var errDamaged = errors.New("a temporary file of the query is damaged")

// A Restorer merges spilled records, for one goroutine.
type Restorer struct {
	step  *check.Step
	room  int
	empty Group
	fresh []mem.Slab[aggregate.Accumulator] // for groups that begin with a row
	local pack.Local

	next   func() *extsort.Record
	record *extsort.Record // at hand, or nil at the end

	// Of the group at hand.
	key, unspelled []byte
	accumulators   []aggregate.Accumulator // nil for a Sortable
	counts         []int                   // of the items of those
	columns        []semantics.Value
}

// NewRestorer returns one for the records of a sorter with so much room.
func NewRestorer(step *check.Step, room int) *Restorer {
	r := &Restorer{step: step, room: room, empty: NewGroup(step)}
	r.accumulators, r.counts = mem.Padded[aggregate.Accumulator](len(step.Aggregates)), mem.Padded[int](len(step.Aggregates))
	for _, a := range r.empty.Accumulators {
		r.fresh = append(r.fresh, mem.NewSlab(a))
	}
	return r
}

// Restore takes the records that next gives in order, until it returns nil. It calls take with the keys and the
// results of each group, which are valid only during the call, and the number of the group's first entry.
func (r *Restorer) Restore(next func() *extsort.Record, take func(first int64, columns []semantics.Value) error) error {
	for r.next, r.record = next, next(); r.record != nil; {
		first := r.record.Number
		if err := r.mergeStates(); err != nil {
			return err
		}
		from := r.local.Read(r.unspelled)
		r.columns = appendValues(r.columns[:0], jsontext.AsString(r.key[keyHeader:]), &from)
		for i, a := range r.accumulators {
			if a == nil {
				r.columns = append(r.columns, r.ofSortedItems(i))
			} else {
				r.columns = append(r.columns, a.Result())
			}
		}
		if err := take(first, r.columns); err != nil {
			return err
		}
	}
	return nil
}

// mergeStates takes those of the next group.
func (r *Restorer) mergeStates() error {
	r.key = append(r.key[:0], groupOf(r.record.Key)...)
	clear(r.accumulators)
	clear(r.counts)
	for isFirst := true; r.record != nil && len(r.record.Key) == len(r.key)+4 && bytes.HasPrefix(r.record.Key, r.key); isFirst = false {
		from := r.local.Read(r.record.Payload)
		skipUnspelled(jsontext.AsString(r.key[keyHeader:]), &from)
		if isFirst {
			r.unspelled = append(r.unspelled[:0], r.record.Payload[:len(r.record.Payload)-len(from.Rest())]...)
		}
		if from.Next().IsTrue() {
			r.addRow(&from)
		} else if err := r.mergeState(&from); err != nil {
			return err
		}
		r.record = r.next()
	}
	return nil
}

func (r *Restorer) addRow(from *pack.Unpacker) {
	for i := range r.accumulators {
		if r.accumulators[i] == nil {
			r.accumulators[i] = r.fresh[i].Recycle()
		}
		if item := nextItem(&r.step.Aggregates[i], from); !item.IsNull() {
			r.accumulators[i].Add(item)
		}
	}
}

// mergeState adds to the count of items for a Sortable.
func (r *Restorer) mergeState(from *pack.Unpacker) error {
	for i, a := range r.step.Aggregates {
		state := from.Next()
		if items, isCount := state.Int64(); isCount {
			r.counts[i] += int(items)
			continue
		}
		later, err := a.Decode([]byte(state.Str()), a.Percent)
		switch {
		case err != nil:
			return errDamaged
		case r.accumulators[i] == nil:
			r.accumulators[i] = later
		default:
			r.accumulators[i].Merge(later)
		}
	}
	return fit(r.accumulators, r.room)
}

// ofSortedItems returns the result of a Sortable, whose items are the next records.
func (r *Restorer) ofSortedItems(i int) semantics.Value {
	isTaken := false
	result := r.empty.Accumulators[i].(aggregate.Sortable).Sorted(r.counts[i], func() ([]byte, semantics.Value) {
		if isTaken {
			r.record = r.next()
		}
		isTaken = true
		if r.record == nil { // reading has failed
			return nil, semantics.Int(0)
		}
		from := r.local.Read(r.record.Payload)
		return r.record.Key, from.Next()
	})
	if isTaken {
		r.record = r.next()
	}
	return result
}
