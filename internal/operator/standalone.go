package operator

// These make the partial states pipeline.Standalone.

func (p *partialStats) Kept() (size int, isStandalone bool) {
	return p.table.AccumulatorSize() + 2*p.entries.Size(), true // the recorder has as much room as its entries take
}

func (p *partialWindows) Kept() (size int, isStandalone bool) { return p.AccumulatorSize(), true }

func (p *partialOrdering) Kept() (size int, isStandalone bool) {
	return p.rows.Size() + p.block.Size() + p.done.Size(), true
}
