package hashagg

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// Combinations numbers the groups that rows of an index can be in. It fails unless the keys
// repeat, and each row has one scalar that the aggregates take, so that no row can be bad.
func (t *Table) Combinations() (column.Combinations, bool) {
	keys, ok := eval.Combine(t.by)
	for i, argument := range t.arguments {
		ok = ok && (argument.Expr == nil || takesAll(t.step.Aggregates[i].Descriptor, argument.Indexed))
	}
	return keys, ok
}

func takesAll(d *aggregate.Descriptor, c *column.Column) bool {
	refuses := func(v semantics.Value) bool { return v.IsScalar() && !v.IsNull() && d.Admit(v) != nil }
	return c != nil && c.IsScalar() && (c.HasOnlyNumbers && d.Takes.Has(semantics.KindNumber) || !slices.ContainsFunc(c.Values, refuses))
}

// blockWords is how many words of a bitmap are added at once.
const blockWords = 32

// A block is some rows of an index, dealt out to their groups. Each accumulator then takes all of its items in one call.
type block struct {
	words   column.Bitmap
	first   int // the number of the first of those
	members [blockWords * column.WordSize]member
	codes   [blockWords * column.WordSize]uint32 // of one column, a group after another

	groupOf []int32 // each combination, from 1
	spans   []span  // of each group, in codes
	present []int32 // the groups that have rows in the block
}

// A member is the group of a row, and how many rows of the block came there before it.
type member struct{ group, place int32 }

type span struct{ start, length int32 }

var blocks = sync.Pool{New: func() any { return new(block) }}

// AddColumns is Push for the selected rows of an index, between two words. It works a column at a time.
func (t *Table) AddColumns(r *row.Row, keys *column.Combinations, selected column.Bitmap, from, to int) error {
	b := blocks.Get().(*block)
	defer blocks.Put(b)
	b.groupOf, b.spans = make([]int32, keys.Len), make([]span, t.Len())
	for b.first = from; b.first < to; b.first += blockWords {
		b.words = selected[b.first:min(b.first+blockWords, to)]
		if err := t.deal(r, keys, b); err != nil {
			return err
		}
		for i := range t.arguments {
			if err := r.Hold(t.addColumn(i, b), overBudget); err != nil {
				return err
			}
		}
		for _, group := range b.present {
			b.spans[group] = span{}
		}
	}
	return nil
}

// deal finds the group of each row in a block, and makes those that are new.
func (t *Table) deal(r *row.Row, keys *column.Combinations, b *block) error {
	var buffer column.Codes
	n := 0
	b.present = b.present[:0]
	for word, rows := range b.words {
		if rows == 0 {
			continue
		}
		for combinations := keys.OfWord(b.first+word, &buffer); rows != 0; {
			rows, n = b.dealKnown(combinations, rows, n)
			if rows == 0 {
				break
			}
			i := bits.TrailingZeros64(rows)
			if err := t.admit(r, b, combinations[i], (b.first+word)*column.WordSize+i); err != nil {
				return err
			}
			group := b.groupOf[combinations[i]] - 1
			b.members[n] = member{group, b.spans[group].length}
			b.spans[group].length++
			rows, n = rows&(rows-1), n+1
		}
	}
	start := int32(0)
	for _, group := range b.present {
		b.spans[group].start = start
		start += b.spans[group].length
	}
	return nil
}

// dealKnown deals out rows of one word after n others, for as long as their groups are present. It returns the rest, and the new n.
func (b *block) dealKnown(combinations *column.Codes, rows uint64, n int) (rest uint64, dealt int) {
	groupOf, spans := b.groupOf, b.spans
	for ; rows != 0; rows &= rows - 1 {
		group := groupOf[combinations[bits.TrailingZeros64(rows)%column.WordSize]] - 1
		if uint(group) >= uint(len(spans)) || spans[group].length == 0 {
			break
		}
		b.members[uint(n)%uint(len(b.members))] = member{group, spans[group].length}
		spans[group].length++
		n++
	}
	return rows, n
}

// admit sees to it that the group of a row's combination exists, and is among those present.
func (t *Table) admit(r *row.Row, b *block, combination uint32, position int) error {
	if b.groupOf[combination] == 0 {
		r.Line = position + 1
		joined, err := t.groupsOf(r)
		if err != nil {
			return err
		}
		b.groupOf[combination] = int32(joined[0]) + 1
		if joined[0] == len(b.spans) {
			b.spans = append(b.spans, span{})
		}
	}
	if group := b.groupOf[combination] - 1; b.spans[group].length == 0 {
		b.present = append(b.present, group)
	}
	return nil
}

// gather puts the codes that the rows have in a column in the places of the rows.
func (b *block) gather(c *column.Column) {
	members, spans := b.members[:], b.spans
	for word, rows := range b.words {
		if rows == 0 {
			continue
		}
		for codes := c.CodesOf(b.first + word); rows != 0; rows &= rows - 1 {
			place := spans[members[0].group].start + members[0].place
			b.codes[uint(place)%uint(len(b.codes))] = codes[bits.TrailingZeros64(rows)%column.WordSize]
			members = members[1:]
		}
	}
}

// An aggregate with no field takes this for each row.
var (
	onlyTrue     = []semantics.Value{semantics.Bool(true)}
	codesOfTrues [blockWords * column.WordSize]uint32
)

// addColumn gives one aggregate its values in a block. Under a bound, it returns how much that has added.
func (t *Table) addColumn(argument int, b *block) (size int) {
	values, codes := onlyTrue, &codesOfTrues
	if c := t.arguments[argument].Indexed; c != nil {
		b.gather(c)
		values, codes = c.Values, &b.codes
	}
	isWeighed := t.isBounded && t.step.Aggregates[argument].Grows
	for _, group := range b.present {
		a, span := t.accumulators[int(group)*len(t.arguments)+argument], b.spans[group]
		if isWeighed {
			size -= a.Size()
		}
		aggregate.AddEach(a, values, codes[span.start:][:span.length])
		if isWeighed {
			size += a.Size()
		}
	}
	return size
}
