package hashagg

import (
	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/semantics"
)

// A Group is the partial state of one result row. Workers and other machines merge theirs in the same way.
type Group struct {
	Keys         []semantics.Value
	Accumulators []aggregate.Accumulator
}

func appendAccumulators(dst []aggregate.Accumulator, step *check.Step) []aggregate.Accumulator {
	for i := range step.Aggregates {
		dst = append(dst, step.Aggregates[i].New(step.Aggregates[i].Percent))
	}
	return dst
}

// NewGroup returns one with no rows, and no keys yet.
func NewGroup(step *check.Step) Group { return Group{Accumulators: appendAccumulators(nil, step)} }

func sizeOf(accumulators []aggregate.Accumulator) (size int) {
	for _, a := range accumulators {
		size += mem.SizeOf[aggregate.Accumulator]() + a.Size()
	}
	return size
}

// merge returns by how many bytes an accumulator has grown.
func merge(into, later aggregate.Accumulator) int {
	before := into.Size()
	into.Merge(later)
	return into.Size() - before
}

// Merge takes the same group's state from later rows, and returns by how many bytes g has grown.
func (g *Group) Merge(later Group) (grown int) {
	if g.Keys == nil {
		g.Keys = later.Keys
	}
	for i, a := range later.Accumulators {
		grown += merge(g.Accumulators[i], a)
	}
	return grown
}

// AppendColumns appends the keys and the results. An aggregate with no answer gives a bad value.
func (g Group) AppendColumns(dst []semantics.Value) []semantics.Value {
	dst = append(dst, g.Keys...)
	for _, a := range g.Accumulators {
		dst = append(dst, a.Result())
	}
	return dst
}

// Settle has the accumulators do the work that they have put off: if it is much, or else if all is set. It returns by how many bytes g has grown.
func (g Group) Settle(workers int, all bool) (grown int) {
	for _, a := range g.Accumulators {
		if d, defers := a.(aggregate.Deferrer); defers {
			grown -= a.Size()
			d.Settle(workers, all)
			grown += a.Size()
		}
	}
	return grown
}

// Encode returns the state for DecodeGroup.
func (g Group) Encode(step *check.Step) []byte {
	data, state := make([]byte, 0, 64), make([]byte, 0, 64)
	for _, key := range g.Keys {
		data = pack.Append(data, key)
	}
	for i, a := range g.Accumulators {
		state = step.Aggregates[i].Encode(state[:0], a)
		data = pack.Append(data, semantics.String(jsontext.AsString(state)))
	}
	return data
}

// DecodeGroup fails if the bytes are damaged. They must not change afterwards.
func DecodeGroup(step *check.Step, data []byte) (g Group, ok bool) {
	from := pack.NewUnpacker(data)
	for range step.Fields {
		g.Keys = append(g.Keys, from.Next())
	}
	for _, a := range step.Aggregates {
		accumulator, err := a.Decode([]byte(from.NextOf(semantics.KindString).Str()), a.Percent)
		if err != nil {
			return g, false
		}
		g.Accumulators = append(g.Accumulators, accumulator)
	}
	return g, from.Whole()
}
