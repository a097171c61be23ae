package input

import (
	"math/bits"

	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/scan"
)

// A rawFilter is the batch filter of a run's leading where, for one worker.
type rawFilter struct {
	eval.RawBatch
	test column.Filter
}

// sendBatches sends rows for as long as the splitter can give them in batches.
func (w *rawWorker) sendBatches(lasting bool) error {
	r := w.Row
	for {
		lines, first := w.splitter.Lines()
		if lines == nil {
			return nil
		}
		w.rows += len(lines)
		met, untested := w.testBatch(lines)
		for rows := met | untested; rows != 0; rows &= rows - 1 {
			i := bits.TrailingZeros64(rows)
			r.Line, r.Column, r.Lasting, r.Met = first+i, 1, lasting, met&rows&-rows != 0
			r.SetRaw(lines[i].Text, &lines[i].Offsets)
			if err := w.Send(); err != nil {
				return err
			}
		}
		if w.Run.Halted.Load() {
			return w.Settle(nil)
		}
	}
}

// testBatch returns the rows to be sent: those that meet the leading where, and those yet to be tested.
func (w *rawWorker) testBatch(lines []scan.Line) (met, untested uint64) {
	run, all := w.Run, column.Between(0, 0, len(lines))
	if run.RawFilter == nil || run.IsWatched != nil && run.IsWatched() {
		return 0, all
	}
	if w.filter == nil {
		w.filter = &rawFilter{RawBatch: eval.RawBatch{Keys: run.Keys, Worker: w.Row}}
		w.filter.test = eval.NewFilter(&w.filter.RawBatch, run.RawFilter)
	}
	w.filter.Lines = lines
	return w.filter.test(0, all)
}
