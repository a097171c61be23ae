package follow

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/winnow/winnow/internal/unpack"
)

var (
	errShortCopy   = errors.New("it lacks text that the file had")
	errChangedCopy = errors.New("it was overwritten")
)

// readCopy reads a tail's copy from the last checkpoint on. A problem with the copy is reported as a loss, and does not end the run.
func (f *Files) readCopy(c chunk) error {
	t := c.last
	text, fault := t.restOf(c.copy)
	size := t.read.offset
	for fault == nil {
		var n int
		n, fault = text.Read(f.turns.buffer)
		size += int64(n)
		if err := c.stream.Feed(f.turns.buffer[:n]); err != nil {
			return err
		}
	}
	switch {
	case !errors.Is(fault, io.EOF):
	case size < t.state.size:
		fault = errShortCopy
	default:
		fault = t.checkCopy(c.copy)
	}
	if fault != nil {
		f.onLoss(fmt.Errorf("rows of %s may be lost: reading its copy %s: %w", t.log.name, t.path, fault))
	}
	return nil
}

// restOf returns the text after the tail's checkpoint, if the copy has the right text before it.
func (t *tail) restOf(file *os.File) (text io.Reader, err error) {
	var isIntact bool
	if isPlain(file) {
		text = io.NewSectionReader(file, t.read.offset, math.MaxInt64)
		isIntact, err = t.read.hasEdge(file)
	} else {
		text = unpack.Text(file)
		isIntact, err = t.read.hasWhole(text)
	}
	if err == nil && !isIntact {
		err = errShortCopy
	}
	return text, cmp.Or(t.checkCopy(file), err)
}

// checkCopy fails if the copy has changed since it was found, as when each rotation copies to the same name.
func (t *tail) checkCopy(file *os.File) error {
	now, err := statFile(file)
	if err == nil && now.differs(t.copy) {
		return errChangedCopy
	}
	return err
}
