package topk

// Restart makes the collection as New did, and keeps its memory.
func (k *Rows) Restart() {
	k.Reset(nil)
	k.trimAt = New(k.limit, nil).trimAt
}
