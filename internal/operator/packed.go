package operator

import (
	"cmp"
	"context"

	"github.com/winnow/winnow/internal/extsort"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/internal/pipeline"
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
	decoder     row.Decoder
	slice       *input.Slice
	areNumbered bool
}

func (b *packedBatch) Fetch(context.Context) (more bool) { return b.stream.Fill(&b.Batch) }

func (b *packedBatch) Send(w *pipeline.Worker) error {
	place := b.Before
	for record := range b.Records {
		place++
		if b.areNumbered {
			record.Number = int64(place)
		}
		var bad *row.Bad
		if len(record.Payload) == 0 {
			w.Row.Set(b.slice.Item(int(record.Number) - 1))
		} else {
			bad = b.decoder.Set(w.Row, record.Payload, int(record.Number))
		}
		if err := w.SendUnless(bad); err != nil {
			return err
		}
	}
	return b.Err
}
