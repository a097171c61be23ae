package winnow

// InBatchesOf cuts even a small input into batches of so many rows or bytes.
func (q Query) InBatchesOf(size int) Query {
	q.run.BatchSize = size
	return q
}
