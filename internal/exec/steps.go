package exec

import (
	"github.com/winnow/winnow/internal/intern"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/semantics"
)

// filter is the where step.
func (c condition) filter(next push) push {
	holds := c.holds
	return func(r *row) error {
		switch holds(r) {
		case predicate.True:
			return next(r)
		case predicate.Bad:
			return r.cause.explain()
		}
		return nil
	}
}

// projection is the select step.
func projection(names []string, columns []getter) func(next push) push {
	return func(next push) push {
		pairs := namedPairs(names)
		return func(r *row) error {
			total := 0
			for i, column := range columns {
				v, _ := column.get(r)
				size, fault := v.Size()
				if fault != nil {
					return badField(column.Expr, fault)
				}
				pairs[2*i+1], total = v, total+semantics.ValueSize+len(names[i])+size
				if err := r.afford(total, overInRow); err != nil {
					return err
				}
			}
			r.set(madeRow(r.scratch.Keep(pairs), total, r.item))
			return next(r)
		}
	}
}

// namedPairs returns the contents of a record, with its values still to be filled in.
func namedPairs(names []string) []semantics.Value {
	pairs := private[semantics.Value](2 * len(names))
	for i, name := range names {
		pairs[2*i] = semantics.String(name)
	}
	return pairs
}

// holdsNoRows completes a stage that keeps no row for later.
type holdsNoRows struct{}

func (holdsNoRows) pause() error  { return nil }
func (holdsNoRows) finish() error { return nil }

type limit struct {
	holdsNoRows
	left int
	next push
	run  *run
}

// push stops the input with the last row, so that nothing after it is read or reported on.
func (l *limit) push(r *row) error {
	if l.left--; l.left > 0 {
		return l.next(r)
	}
	if err := l.run.settle(l.next(r), r.origin); err != nil {
		return err
	}
	return errEnough
}

type offset struct {
	holdsNoRows
	left int
	next push
}

func (o *offset) push(r *row) error {
	if o.left > 0 {
		o.left--
		return nil
	}
	return o.next(r)
}

type distinct struct {
	holdsNoRows
	fields []getter
	seen   intern.Table
	key    []byte
	next   push
}

func (d *distinct) push(r *row) error {
	level := r.scratch.Level()
	d.key = d.key[:0]
	for _, f := range d.fields {
		v, _ := f.get(r)
		var fault *semantics.Fault
		if d.key, fault = r.scratch.AppendKey(d.key, v); fault != nil {
			return badField(f.Expr, fault)
		}
		if err := r.afford(len(d.key), overInDistinct); err != nil {
			return err
		}
	}
	r.scratch.Release(level)
	if _, isNew := d.seen.Number(jsontext.AsString(d.key)); !isNew {
		return nil
	}
	if err := r.hold(mapEntrySize+len(d.key), overInDistinct); err != nil {
		return err
	}
	return d.next(r)
}
