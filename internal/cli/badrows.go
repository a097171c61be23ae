package cli

import (
	"errors"
	"fmt"
	"sync"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/cli/diagnose"
)

type badRowPolicy string

const (
	warn badRowPolicy = "warn"
	skip badRowPolicy = "skip"
	fail badRowPolicy = "fail"
)

// enoughProof is how many bad rows of an input are enough to say what it is, without waiting for its end.
const enoughProof = 10_000

// badRows applies the policy, and tells an input that is not JSON at all from one that is damaged.
type badRows struct {
	*job
	lock    sync.Mutex // an interrupt may ask for the total
	total   int
	inInput int
	suspect string   // the current input, while it looks like CSV or YAML. It may yet be a log with a banner.
	held    []string // the warnings about it
	told    bool
}

func (j *job) watchBadRows() *badRows {
	b := &badRows{job: j}
	j.rows = j.rows.OnBadRow(b.handle)
	return b
}

func (b *badRows) handle(bad *winnow.RowError) error {
	b.lock.Lock()
	defer b.lock.Unlock()
	if b.followed != nil {
		b.followed.Place(bad)
	}
	b.total++
	if b.inInput++; b.inInput == 1 && !b.follow && bad.Field == "" && bad.Fix == "" && b.foreignFormat() != "" {
		b.suspect = bad.Source
	}
	if b.inInput == enoughProof || b.policy == fail {
		if err := b.judge(); err != nil {
			return err
		}
	}
	switch {
	case b.policy == fail:
		return bad
	case b.policy == skip:
	case b.maxWarnings == 0 || b.total <= b.maxWarnings:
		b.warn(withFlags(bad).Error())
	case b.total == b.maxWarnings+1:
		b.warn("further bad rows are only counted; --max-warnings 0 shows them all")
	}
	return nil
}

func (b *badRows) warn(message string) {
	if b.suspect != "" {
		b.held = append(b.held, message)
	} else {
		b.console.say(message)
	}
}

func (b *badRows) endInput() error {
	b.lock.Lock()
	defer b.lock.Unlock()
	defer func() { b.inInput = 0 }()
	return b.judge()
}

// judge fails if the suspect still looks the part, now that more of it has been seen.
func (b *badRows) judge() error {
	if b.suspect != "" {
		if format := b.foreignFormat(); format != "" {
			b.total, b.held = b.total-b.inInput, nil
			return fmt.Errorf("%s looks like %s, and winnow reads only JSON; convert it first", b.suspect, format)
		}
	}
	b.acquit()
	return nil
}

func (b *badRows) foreignFormat() string {
	return diagnose.Format(b.inputs.Head(), b.inputOptions()...)
}

func (b *badRows) acquit() {
	for _, message := range b.held {
		b.console.say(message)
	}
	b.suspect, b.held = "", nil
}

// conclude ends the warnings with their total, if some were left out.
func (b *badRows) conclude() {
	b.lock.Lock()
	defer b.lock.Unlock()
	b.acquit()
	if b.policy == warn && b.maxWarnings > 0 && b.total > b.maxWarnings && !b.told {
		b.console.say(fmt.Sprintf("%d bad rows were dropped", b.total))
		b.told = true
	}
}

func (b *badRows) failsRun() bool { return b.policy == warn && b.total > 0 }

// withFlags has the fix for a bad row name a flag, in the place of the library's option.
func withFlags(err error) error {
	if bad, ok := errors.AsType[*winnow.RowError](err); ok {
		bad.Fix = asFlags.Replace(bad.Fix)
	}
	return err
}
