package operator

import (
	"cmp"
	"context"
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/extsort"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
)

// packedRows is rows that are kept as bytes, to come out in the order of their keys.
type packedRows struct {
	run      *pipeline.Run
	store    row.Store
	sorter   *extsort.Sorter
	charged  int
	ofGroups *check.Step // if set, each row is a list of the columns of this step, and its line is its place in the order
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
		b := &packedBatch{stream: stream, decoder: p.store.NewDecoder()}
		if p.ofGroups != nil {
			b.groups = new(newSender(p.ofGroups))
		}
		return b
	})
}

type packedBatch struct {
	extsort.Batch
	stream  *extsort.Stream
	decoder row.Decoder
	groups  *groupSender
}

func (b *packedBatch) Fetch(context.Context) (more bool) { return b.stream.Fill(&b.Batch) }

func (b *packedBatch) Send(w *pipeline.Worker) error {
	place := b.Before
	for record := range b.Records {
		place++
		if b.groups != nil {
			record.Number = int64(place)
		}
		bad := b.decoder.Set(w.Row, record.Payload, int(record.Number))
		if bad == nil && b.groups != nil {
			b.groups.columns = slices.AppendSeq(b.groups.columns[:0], w.Row.Value.Elements)
			bad = b.groups.set(w.Row, place-1, b.groups.columns)
		}
		if err := w.SendUnless(bad); err != nil {
			return err
		}
	}
	return b.Err
}
