package cli

import (
	"errors"
	"io"
	"os"
	"slices"

	"github.com/winnow/winnow/internal/cli/follow"
	"github.com/winnow/winnow/internal/cli/sources"
)

// followed returns the files to follow, or nil if there are none. A pipe needs no following: it waits by itself.
func (o *options) followed(stdin io.Reader, report func(error)) (*follow.Files, error) {
	switch {
	case !o.follow:
		return nil, nil
	case slices.ContainsFunc(o.files, isURL):
		return nil, errors.New("--follow takes files, not URLs")
	case slices.Contains(o.files, sources.Stdin) && isRegular(stdin):
		return nil, errors.New("--follow needs the name of a file, to see it rotate; give it as an argument, not with <")
	case !slices.ContainsFunc(o.files, isPipe):
		files := follow.New(o.files, report, o.inputOptions()...)
		files.SurvivesFailures = o.policy != fail
		return files, nil
	case len(o.files) > 1:
		return nil, errors.New("--follow takes files or one pipe, not both")
	}
	return nil, nil
}

// lostWhileFollowing is for a run that a signal ends. That is how following usually ends, and so it must not hide a loss.
func (j *job) lostWhileFollowing() bool { return j.follow && j.hasLoss.Load() }

func isPipe(name string) bool {
	info, err := os.Stat(name)
	return name == sources.Stdin || err == nil && !info.Mode().IsRegular() && !info.IsDir()
}
