// Package fileset is how a source hands a run several files at once, so that its workers can read them side by side.
package fileset

import (
	"io"
	"io/fs"
	"os"
	"runtime"

	"github.com/winnow/winnow/internal/schedule"
	"github.com/winnow/winnow/source"
)

// A File is an open regular file.
type File interface {
	// Text returns the reader of what it holds, which never waits.
	Text() io.Reader
	// Again returns a second reader of that, from the start.
	Again() io.Reader
	// Window returns the most memory that reading may take, if that is more than a few MiB, and else 0.
	Window() int
	// EndText frees the memory of Text, which must not be read any more.
	EndText()
	// Close may be called more than once.
	Close()
}

// A Set is some inputs of raw JSON, whose rows come one input after another.
type Set struct {
	Names   []string
	Options []source.Option
	// IsRegular reports whether an input is a regular file, and so may be opened before its turn.
	IsRegular func(i int) bool
	// Open opens such a file, on any goroutine.
	Open func(i int) (File, error)
	// ReadAlone gives the sink any one input, in its turn.
	ReadAlone func(i int) error
	// Begin is called before the rows of an input, and End after all of them, on the caller's goroutine.
	Begin, End func(i int)
}

// A Sink is that of a run, with nothing wrapped around it.
type Sink interface {
	// Files takes the inputs from one number up to another, which are regular files.
	Files(s *Set, from, to int) error
}

// Read gives a sink the rows of all the inputs.
func (s *Set) Read(sink source.Sink) error {
	several, takesSeveral := sink.(Sink)
	for from, to := 0, 0; from < len(s.Names); from = to {
		for takesSeveral && to < len(s.Names) && s.IsRegular(to) {
			to++
		}
		if to-from > 1 {
			if err := several.Files(s, from, to); err != nil {
				return err
			}
			continue
		}
		s.Begin(from)
		if err := s.ReadAlone(from); err != nil {
			return err
		}
		s.End(from)
		to = from + 1
	}
	return nil
}

// Stat is os.Stat for each of some paths, side by side if they are many.
func Stat(paths []string) ([]fs.FileInfo, []error) {
	const enoughForOne = 128
	infos, errs := make([]fs.FileInfo, len(paths)), make([]error, len(paths))
	workers := min(runtime.GOMAXPROCS(0), len(paths)/enoughForOne)
	_ = schedule.Each(workers, len(paths), func(_, i int) error { // it gives no error
		infos[i], errs[i] = os.Stat(paths[i])
		return nil
	})
	return infos, errs
}
