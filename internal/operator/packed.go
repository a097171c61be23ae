package operator

import (
	"cmp"
	"context"

	"github.com/winnow/winnow/internal/extsort"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/radix"
	"github.com/winnow/winnow/internal/row"
)

// packedRows is rows that are kept as bytes, to come out in the order of their keys.
type packedRows struct {
	run         *pipeline.Run
	store       row.Store
	sorter      *extsort.Sorter
	slice       *input.Slice // if set, a record with no payload stands for its row there
	charged     int
	areNumbered bool // by their places in the order, since they have none in the input
}

func newPackedRows(run *pipeline.Run) *packedRows {
	p := &packedRows{run: run, sorter: run.NewSorter()}
	if run.RowsStay || run.Space == nil {
		p.store.Aside = new(pack.Aside)
	}
	return p
}

// charge has the budget count what is in memory now.
func (p *packedRows) charge() error {
	grown := p.sorter.Size() - p.charged
	p.charged += grown
	return p.run.Row.Hold(grown, overInSort)
}

func (p *packedRows) close() {
	p.sorter.Close()
	p.run.Row.Held -= int64(p.charged)
	p.charged = 0
}

// emit sends the rows on.
func (p *packedRows) emit() error {
	stream, err := p.sorter.Stream()
	if err = cmp.Or(err, p.charge()); err != nil {
		return err
	}
	return p.run.EmitBatches(stream.IsShort(), func() pipeline.Emitter {
		return &packedBatch{areNumbered: p.areNumbered, slice: p.slice, stream: stream, decoder: p.store.NewDecoder()}
	})
}

type packedBatch struct {
	extsort.Batch
	stream      *extsort.Stream
	positions   []radix.Item // of rows in the slice
	decoder     row.Decoder
	slice       *input.Slice
	areNumbered bool
}

func (b *packedBatch) Fetch(context.Context) (more bool) { return b.stream.Fill(&b.Batch) }

func (b *packedBatch) Send(w *pipeline.Worker) error {
	place := b.Before
	b.positions = b.positions[:0]
	for record := range b.Records {
		place++
		if len(record.Payload) == 0 {
			b.positions = append(b.positions, radix.Item{Index: int(record.Number) - 1})
			continue
		}
		if b.areNumbered {
			record.Number = int64(place)
		}
		if err := b.sendPositions(w); err != nil {
			return err
		}
		if err := w.SendUnless(b.decoder.Set(w.Row, record.Payload, int(record.Number))); err != nil {
			return err
		}
	}
	return cmp.Or(b.sendPositions(w), b.Err)
}

// sendPositions sends the rows of the slice that have been noted.
func (b *packedBatch) sendPositions(w *pipeline.Worker) error {
	if len(b.positions) == 0 {
		return nil
	}
	picked := pickedRows{from: b.slice, order: b.positions}
	b.positions = b.positions[:0]
	for i := range picked.order {
		picked.set(w.Row, i)
		if err := w.Send(); err != nil {
			return err
		}
	}
	return nil
}
