package input

import (
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/prefilter"
	"github.com/winnow/winnow/internal/scan"
)

// makePrefilter gives a run its prefilter, if it can have one.
func makePrefilter(r *pipeline.Run) {
	if r.SkipsBadRows && r.RawFilter != nil && r.Prefilter == nil {
		r.Prefilter = prefilter.New(r.RawFilter)
	}
}

// prefilter returns the one to use on the next text, or nil. Some formats count their lines, or make rows of bad ones.
func (f *rawFeed) prefilter() scan.Prefilter {
	r := f.run
	if r.Prefilter == nil || f.format.KeepText || f.format.Reply || f.format.OnEnd != nil || r.NeedsEveryRow != nil && r.NeedsEveryRow() {
		return nil
	}
	return r.Prefilter
}
