package cli

import (
	"errors"
	"fmt"

	"github.com/winnow/winnow/internal/cli/diagnose"
	"github.com/winnow/winnow/source"
)

// formatAdvice says that an input needs another --format.
type formatAdvice struct {
	input  string
	syntax source.Syntax
}

func (a formatAdvice) Error() string {
	switch a.syntax {
	case source.CRI:
		return a.input + " looks like a container's log; to read what the program wrote, with long lines joined, add --format cri"
	case source.Docker:
		return a.input + " looks like a Docker log; to read what the program wrote, with long lines joined, add --format docker"
	}
	return fmt.Sprintf("%s looks like %s; add --format %[2]s", a.input, a.syntax)
}

// adviseFormat returns nil unless the head of an input is plainly of a format that was not asked for.
func (j *job) adviseFormat(name string, head []byte) error {
	if syntax := diagnose.Syntax(head); syntax != source.JSON && syntax != j.format {
		return formatAdvice{name, syntax}
	}
	return nil
}

// isNews is false of advice that has been given, for any input.
func (j *job) isNews(verdict error) bool {
	advice, isAdvice := errors.AsType[formatAdvice](verdict)
	if !isAdvice {
		return true
	}
	_, isKnown := j.advised.LoadOrStore(advice.syntax, true)
	return !isKnown
}

// hintFormat is for input that gives rows even without its flag, as a Docker log does. It reports whether any needs one.
func (j *job) hintFormat() bool {
	for name, head := range j.inputs.NewHeads {
		advice := j.adviseFormat(name, head)
		if advice != nil && j.isNews(advice) {
			j.hint(advice.Error())
		}
	}
	for range j.advised.Range {
		return true
	}
	return false
}
