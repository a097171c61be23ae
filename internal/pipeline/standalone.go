package pipeline

import "github.com/winnow/winnow/internal/mem"

// A Standalone is a Partial that can say what it needs of a batch that has ended.
type Standalone interface {
	// Kept returns roughly the bytes that it has besides those charged to the row's budget,
	// and whether it has copied all that it needs, so that the text of its rows may be overwritten.
	Kept() (size int, isStandalone bool)
}

// Kept is [Standalone.Kept] for all of w's batch.
func (w *Worker) Kept() (size int, isStandalone bool) {
	if p, ok := w.partial.(Standalone); ok {
		size, isStandalone = p.Kept()
	}
	return size + int(w.Row.Held) + w.Row.Arena.Size(), isStandalone && w.Err == nil
}

func (s *relay) Kept() (size int, isStandalone bool) {
	return cap(s.rows)*mem.SizeOf[relayed]() + cap(s.bounds)*mem.SizeOf[int](), len(s.rows) == 0
}
