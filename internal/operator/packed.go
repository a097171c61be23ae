package operator

import (
	"cmp"
	"context"
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/extsort"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/radix"
	"github.com/winnow/winnow/internal/row"
)

// packedRows is rows that are kept as bytes, to come out in the order of their keys.
type packedRows struct {
	run      *pipeline.Run
	store    row.Store
	sorter   *extsort.Sorter
	charged  int
	slice    *input.Slice // if set, a record with no payload stands for its row there
	ofGroups *check.Step  // if set, each row is a list of the columns of this step, and its line is its place in the order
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
		b := &packedBatch{stream: stream, decoder: p.store.NewDecoder(), slice: p.slice}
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

	slice     *input.Slice
	positions []radix.Item // of rows in that, which have yet to be sent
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
		if err := b.sendPositions(w); err != nil {
			return err
		}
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
