package sqlite

import (
	"iter"
	"runtime"
	"sync/atomic"

	"github.com/winnow/winnow/source"
)

const batchRows, batchBytes = 128, 256 << 10

// prefetch fetches the entries after the first batch on another goroutine, so that SQLite and the engine
// each have a core. It stops only between rows, since interrupting a statement may close the connection,
// which destroys an in-memory database.
func prefetch(entries iter.Seq[source.Entry]) iter.Seq[source.Entry] {
	if runtime.GOMAXPROCS(0) == 1 {
		return entries
	}
	return func(yield func(source.Entry) bool) {
		next, stop := iter.Pull(entries)
		defer stop()
		for range batchRows {
			if entry, ok := next(); !ok || !yield(entry) {
				return
			}
		}

		var enough atomic.Bool
		var panicked any
		batches := make(chan []source.Entry, 4)
		go func() {
			defer close(batches)
			defer func() { panicked = recover() }() // a SQL function of the caller's may panic
			for more := true; more; {
				batch := make([]source.Entry, 0, batchRows)
				for size := 0; more && len(batch) < batchRows && size < batchBytes; {
					entry, ok := next()
					more = ok && !enough.Load()
					if more {
						batch = append(batch, entry)
						size += entry.Size()
					}
				}
				batches <- batch
			}
		}()
		defer func() {
			enough.Store(true)
			for range batches { // waits for the goroutine
			}
			if panicked != nil {
				panic(panicked)
			}
		}()
		for batch := range batches {
			for _, entry := range batch {
				if !yield(entry) {
					return
				}
			}
		}
	}
}
