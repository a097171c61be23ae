package input

import (
	"fmt"

	"github.com/winnow/winnow/internal/pipeline"
)

// fitHeld ends the run at an unfinished row that memory has no room for. Taking it for a bad row would make the answer depend on the machine.
func (f *rawFeed) fitHeld() error {
	longest, held := f.run.LongestRow, len(f.held)
	f.run.NoteRow(max(held, f.layout().Longest))
	if longest == 0 || f.format.MaxRowBytes <= longest {
		return nil
	}
	if lines := f.caller.lines; lines != nil {
		held += len(lines.streams[0].text) + len(lines.streams[1].text)
	}
	if held <= longest {
		return nil
	}
	return fmt.Errorf("%w: %q has a row of over %d bytes; make such rows bad, by lowering the MaxRowBytes option to that", pipeline.ErrMaxHeldBytes, f.input.Name, longest)
}
