package source

import (
	"context"
	"slices"
	"strings"

	"github.com/winnow/winnow/semantics"
)

// A Preparer is a Source that can do part of a query itself. Whatever it takes
// on, the query must give the rows, order and bad rows that it would over Read.
type Preparer interface {
	// Prepare is called as a run starts, and may look at the data to decide. The
	// zero Scan declines everything.
	Prepare(ctx context.Context, offer Offer) (Scan, error)
}

// Prepare makes the offer to s, if it is a Preparer. The Scan has a Read and a Close.
func Prepare(ctx context.Context, s Source, offer Offer) (scan Scan, err error) {
	if p, ok := s.(Preparer); ok {
		scan, err = p.Prepare(ctx, offer)
	}
	if scan.Read == nil {
		scan.Read = s.Read
	}
	if scan.Close == nil {
		scan.Close = func() {}
	}
	return scan, err
}

// ReadPlain is the Read of a source whose every Scan has a Read of its own.
func ReadPlain(ctx context.Context, p Preparer, sink Sink) error {
	scan, err := p.Prepare(ctx, Offer{})
	if err != nil {
		return err
	}
	if scan.Close != nil {
		defer scan.Close()
	}
	return scan.Read(ctx, sink)
}

// An Offer is the start of a query: a filter, then a sort, and then an offset
// and a limit or else a count. The zero Offer asks for every row in full.
type Offer struct {
	Filter []Cond // a row must meet them all
	Sort   []SortKey
	Offset int
	Limit  int // 0 for none
	Count  bool
	// Keys, in order, are all that the query reads at the top level of a row. It is
	// nil if whole rows are needed.
	Keys []string
}

// Needs reports whether the query reads a key.
func (o Offer) Needs(key string) bool {
	_, found := slices.BinarySearch(o.Keys, key)
	return found || o.Keys == nil
}

// A SortKey is one key of a stable sort.
type SortKey struct {
	Field Field
	semantics.Order
}

// Parts is a set of the parts of an Offer.
type Parts uint8

// What a source may do with each part that it takes.
const (
	// Filter may leave out rows for which the filter is false, never true or bad.
	// The engine tests those that arrive.
	Filter Parts = 1 << iota
	// Sort gives the rows in the engine's order, ties in that of Read. No row may be
	// bad: neither by itself, nor for the filter or the sort.
	Sort
	// Offset leaves out so many of the rows that pass the filter. It needs Sort, if
	// that is offered, and no row may be bad.
	Offset
	// Limit may end the rows once so many have passed the filter. A source that cannot
	// tell should only size its requests by it, and go on until the sink has enough.
	Limit
	// Count gives Scan.Count in the place of the rows. No row may be bad.
	Count
	// Fields may leave out of a row what is not in Offer.Keys.
	Fields
)

// String lists the parts, as in "filter, limit".
func (p Parts) String() string {
	var names []string
	for i, name := range []string{"filter", "sort", "offset", "limit", "count", "fields"} {
		if p&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	if names == nil {
		return "nothing"
	}
	return strings.Join(names, ", ")
}

// A Scan is a source's answer to an Offer.
type Scan struct {
	Took     Parts
	Commands []Command // for a physical plan to show
	Count    int       // of the rows that pass the filter, if Took has Count

	// Read is called at most once, in the place of the source's own, unless it is nil.
	Read Func
	// Close, unless it is nil, is called when the source is no longer needed.
	Close func()
}

// A Command is what a source asks of the system behind it. It holds no credentials.
type Command struct {
	Text string
	Args []any // the values bound to it
}
