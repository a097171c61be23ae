package output

// These make the partial states pipeline.Standalone.

func (e *encoded) Kept() (size int, isStandalone bool) { return cap(e.lines), true }

// Kept counts nothing, since the rows have been charged for.
func (*converted[T]) Kept() (size int, isStandalone bool) { return 0, true }
