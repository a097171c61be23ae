package aggregate

import (
	"cmp"
	"errors"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/semantics"
)

// The aggregates that pick an item by its order, or by that of a key.
const (
	FuncMin   Func = "min"
	FuncMax   Func = "max"
	FuncMinBy Func = "min_by"
	FuncMaxBy Func = "max_by"
)

var descending = semantics.Order{Descending: true}

var extremes = []*Descriptor{
	ordering(Descriptor{Func: FuncMin, Help: "the least number or time"}, semantics.Order{}),
	ordering(Descriptor{Func: FuncMax, Help: "the greatest number or time"}, descending),
	ordering(Descriptor{Func: FuncMinBy, Help: "f of the first row with the least key", TakesKey: true, NeedsOrder: true}, semantics.Order{}),
	ordering(Descriptor{Func: FuncMaxBy, Help: "f of the first row with the greatest key", TakesKey: true, NeedsOrder: true}, descending),
}

// ordering completes a descriptor, and gives it its variant for text.
func ordering(d Descriptor, order semantics.Order) *Descriptor {
	variant := func(takes function.Domain, byBytes bool) *Descriptor {
		v := d
		v.Takes, v.KeepsUnit = takes, true
		v.New = func(float64) Accumulator {
			if d.TakesKey {
				return &extremeBy{key: extreme{order: order, byBytes: byBytes}}
			}
			return &extreme{order: order, byBytes: byBytes}
		}
		return &v
	}
	plain := variant(function.Ordered, false)
	plain.ofText = variant(function.Strings, true)
	return plain
}

// Min is the number or time that sorts first, or null over nothing. Of text(f), it goes by the bytes.
func Min(field string) Spec { return Spec{Func: FuncMin, Field: field} }

// Max is the number or time that sorts last, or null over nothing. Of text(f), it goes by the bytes.
func Max(field string) Spec { return Spec{Func: FuncMax, Field: field} }

// MinBy is the field, whole, of the first row whose key is the Min. It is null if that row has none.
func MinBy(field, key string) Spec { return Spec{Func: FuncMinBy, Field: field, Key: key} }

// MaxBy is the field, whole, of the first row whose key is the Max. It is null if that row has none.
func MaxBy(field, key string) Spec { return Spec{Func: FuncMaxBy, Field: field, Key: key} }

// extreme is min or max. Of equal items it keeps the earliest, and a NaN beats any other.
type extreme struct {
	order   semantics.Order
	byBytes bool // the items are strings, and none counts as a time
	mixed   bool // there have been both numbers and times
	best    semantics.Value
	rank    semantics.Value // best, with a spelled time parsed
}

var errMixed = semantics.Faulty(&semantics.Fault{Err: errors.New("the items are both numbers and times"), Function: "datetime"})

func (e *extreme) Add(item semantics.Value) { e.offer(item) }

// offer reports whether an item, which may be null, is the new best.
func (e *extreme) offer(item semantics.Value) bool {
	if item.IsNull() {
		return false
	}
	rank, isSpelled := item, false
	if !e.byBytes && item.Kind() == semantics.KindString {
		rank, isSpelled = item.SpelledTime()
	}
	if !e.best.IsNull() {
		e.mixed = e.mixed || rank.Kind() != e.rank.Kind()
		if !function.Beats(e.order, e.byBytes, rank, e.rank) {
			return false
		}
	}
	e.best = item.Clone()
	e.rank = e.best
	if isSpelled {
		e.rank = rank
	}
	return true
}

func (e *extreme) Merge(later Accumulator) { e.merge(later.(*extreme)) }

// merge reports whether the other's item is the new best.
func (e *extreme) merge(other *extreme) bool {
	e.mixed = e.mixed || other.mixed
	return e.offer(other.best)
}

func (e *extreme) Result() semantics.Value {
	switch {
	case e.best.IsNull():
		return semantics.Null()
	case e.mixed && !e.best.IsNaN():
		return errMixed
	}
	return e.best
}

func (e *extreme) Size() int { return 64 + len(e.best.Str()) }

func (e *extreme) pack(dst []byte) []byte {
	return pack.Append(pack.Append(dst, e.best), semantics.Bool(e.mixed))
}

func (e *extreme) unpack(from *pack.Unpacker) {
	best := from.Next()
	fits := best.Kind() == semantics.KindString
	if !e.byBytes {
		_, isTime := best.SpelledTime()
		fits = isTime || best.Kind() == semantics.KindNumber
	}
	from.Require(fits || best.IsNull())
	e.offer(best)
	e.mixed = from.NextOf(semantics.KindBool).IsTrue()
}

// The members of an item of an aggregate that TakesKey.
const valueMember, keyMember = "value", "key"

// Pair returns the function that makes an item of the field and the key, or nil unless d TakesKey. The item is an
// object with the members "value" and "key". A key with no value gives none, and one that d cannot take a bad value.
func (d *Descriptor) Pair() *function.Function {
	if !d.TakesKey {
		return nil
	}
	return &function.Function{
		Name:    string(d.Func),
		Help:    d.Help,
		Params:  []function.Param{{Name: "f", Whole: true, Gathers: true}, {Name: "key", Takes: d.Takes}},
		Gives:   semantics.KindObject,
		Cost:    8,
		Combine: d.pair,
	}
}

func (d *Descriptor) pair(args []semantics.Value, a *arena.Arena) semantics.Value {
	value, key := args[0], args[1]
	if key.IsNull() && value.Kind() != semantics.KindBad {
		return semantics.Value{}
	}
	members := [...]semantics.Value{semantics.String(keyMember), d.read(key), semantics.String(valueMember), value}
	if fault := members[1].Fault(); fault != nil && key.Fault() == nil && value.Fault() == nil {
		return semantics.Faulty(&semantics.Fault{Err: &function.OperandError{Index: 1, Err: fault.Err}, Function: fault.Function, Fix: fault.Fix})
	}
	if fault := cmp.Or(value.Fault(), key.Fault(), a.Exceeded(len(members)*semantics.ValueSize)); fault != nil {
		return semantics.Faulty(fault)
	}
	return semantics.Record(a.Keep(members[:]))
}

// extremeBy is min_by or max_by.
type extremeBy struct {
	key   extreme
	value last
}

func (e *extremeBy) Add(item semantics.Value) {
	if e.key.offer(item.Key(keyMember)) {
		e.value.Add(item.Key(valueMember))
	}
}

func (e *extremeBy) Merge(later Accumulator) {
	if other := later.(*extremeBy); e.key.merge(&other.key) {
		e.value.Add(other.value.item)
	}
}

func (e *extremeBy) Result() semantics.Value {
	if key := e.key.Result(); key.Kind() == semantics.KindBad {
		return key
	}
	return e.value.Result()
}

func (e *extremeBy) Size() int              { return e.key.Size() + e.value.Size() }
func (e *extremeBy) pack(dst []byte) []byte { return e.value.pack(e.key.pack(dst)) }

func (e *extremeBy) unpack(from *pack.Unpacker) {
	e.key.unpack(from)
	e.value.unpack(from)
}
