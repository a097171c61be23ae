package output

// These make the partial states pipeline.Standalone.

func (e *encoded) Kept() (size int, isStandalone bool) { return cap(e.lines), true }

func (c *converted[T]) Kept() (size int, isStandalone bool) {
	const eachRow = 1 << 10 // a row has been charged for its text, and a map of it takes far more
	return len(c.rows) * eachRow, true
}
