package aggregate

import (
	"fmt"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/intern"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/semantics"
)

// The aggregates that give an array.
const (
	FuncList         Func = "list"
	FuncListDistinct Func = "list_distinct"
)

var lists = []*Descriptor{
	{
		Func:       FuncList,
		Help:       "an array of the items, in order",
		Gives:      semantics.KindArray,
		KeepsUnit:  true,
		NeedsOrder: true,
		Grows:      true,
		New:        func(float64) Accumulator { return new(list) },
		NewSlider:  func(float64) Slider { return new(listSlider) },
	},
	{
		Func:       FuncListDistinct,
		Help:       "an array of the distinct items, in order",
		Gives:      semantics.KindArray,
		KeepsUnit:  true,
		NeedsOrder: true,
		Grows:      true,
		New:        func(float64) Accumulator { return &list{isDistinct: true} },
		NewSlider:  func(float64) Slider { return &distinctListSlider{earliest: map[string]*[]listItem{}} },
	},
}

// List is an array of the items that are not null, in the order of the rows. It is bad if it takes more than 64 MiB.
func List(field string) Spec { return Spec{Func: FuncList, Field: field} }

// ListDistinct is List with only the first of equal items.
func ListDistinct(field string) Spec { return Spec{Func: FuncListDistinct, Field: field} }

// A list is no Set, since it needs the items as well as their keys.
type list struct {
	items      []semantics.Value
	size       int           // of the items
	seen       *intern.Table // their keys, once there are some that must be distinct
	isDistinct bool
	tooLarge   bool // then it holds nothing
}

var errLongList = semantics.Faulty(&semantics.Fault{
	Err: fmt.Errorf("the list would take more than %d bytes, which is as large as a row may be", arena.DefaultLargest),
	Fix: "filter the rows first, or group them by more values",
})

func (l *list) Add(item semantics.Value) {
	if l.tooLarge || l.isDistinct && !l.isNew(item) {
		return
	}
	item = item.Clone()
	size, _ := item.Size() // Admit has refused an item with a fault
	if size > arena.DefaultLargest-l.size {
		l.overflow()
		return
	}
	l.items = append(l.items, item)
	l.size += size
}

func (l *list) isNew(item semantics.Value) bool {
	var room [128]byte
	key, fault := item.AppendKeyWithin(room[:0], semantics.Limit{Bytes: arena.DefaultLargest})
	if fault != nil {
		l.overflow()
		return false
	}
	if l.seen == nil {
		l.seen = new(intern.Table)
	}
	_, isNew := l.seen.Number(jsontext.AsString(key))
	return isNew
}

func (l *list) overflow() { *l = list{tooLarge: true} }

func (l *list) Merge(later Accumulator) {
	other := later.(*list)
	if other.tooLarge {
		l.overflow()
	}
	for _, item := range other.items {
		l.Add(item)
	}
}

func (l *list) Result() semantics.Value {
	if l.tooLarge {
		return errLongList
	}
	return semantics.List(l.items)
}

func (l *list) Size() int {
	if l.seen != nil {
		return 192 + l.size + l.seen.Size()
	}
	return 48 + l.size
}

func (l *list) pack(dst []byte) []byte {
	dst = pack.Append(dst, semantics.Bool(l.tooLarge))
	for _, item := range l.items {
		dst = pack.Append(dst, item)
	}
	return dst
}

func (l *list) unpack(from *pack.Unpacker) {
	if from.NextOf(semantics.KindBool).IsTrue() {
		l.overflow()
	}
	for from.More() {
		if item := from.Next(); from.Require(!item.IsNull() && item.Check() == nil) {
			l.Add(item)
		}
	}
}
