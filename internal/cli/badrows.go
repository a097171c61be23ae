package cli

import (
	"cmp"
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
	keep badRowPolicy = "keep" // a line that cannot be parsed is a row, and any other bad row is warned of
)

func (p badRowPolicy) warns() bool { return p == warn || p == keep }

// enoughProof is how many bad rows of an input are enough to say what it is, without waiting for its end.
const enoughProof = 10_000

// badRows applies the policy, and tells an input that is not JSON at all from one that is damaged.
// That is a guess, so it stops nothing.
type badRows struct {
	*job
	lock        sync.Mutex // an interrupt may ask for the total
	dropped     int
	reported    int              // those dropped that no message about a format stands for
	example     *winnow.RowError // of those: the first with a fix, or else the first
	told        bool
	showedField bool // some warning was about a field's value

	isForeign map[string]bool    // by the name of each input that has had a bad row
	held      []*winnow.RowError // while the current input looks foreign. It may yet be a log with a banner.
}

func (j *job) watchBadRows() *badRows {
	b := &badRows{job: j, isForeign: map[string]bool{}}
	j.rows = j.rows.OnBadRow(b.handle)
	return b
}

func (b *badRows) handle(bad *winnow.RowError) error {
	b.lock.Lock()
	defer b.lock.Unlock()
	if b.policy == fail {
		return cmp.Or(b.foreignFormat(bad), error(bad))
	}
	b.dropped++
	isForeign, known := b.isForeign[bad.Source]
	b.isForeign[bad.Source] = isForeign
	switch {
	case isForeign && bad.Field == "":
	case b.held != nil || !known && b.foreignFormat(bad) != nil:
		b.held = append(b.held, bad)
		if b.follow || len(b.held) == enoughProof {
			b.classify()
		}
	default:
		b.report(bad)
	}
	return nil
}

func (b *badRows) foreignFormat(first *winnow.RowError) error {
	if first.Field != "" {
		return nil
	}
	head := b.inputs.Head(first.Source)
	if advice := b.adviseFormat(first.Source, head); advice != nil && !diagnose.HasRow(head, b.inputOptions()) {
		return advice
	}
	format := diagnose.Format(head, b.inputOptions()...)
	if format == "" {
		return nil
	}
	return fmt.Errorf("%s looks like %s, and winnow reads only JSON; convert it first", first.Source, format)
}

func (b *badRows) report(bad *winnow.RowError) {
	if b.example == nil || b.example.Fix == "" && bad.Fix != "" {
		b.example = bad
	}
	b.reported++
	switch {
	case b.policy == skip:
	case b.maxWarnings == 0 || b.reported <= b.maxWarnings:
		b.console.say(withFlags(bad).Error())
		b.showedField = b.showedField || bad.Field != ""
	case b.reported == b.maxWarnings+1:
		b.console.say("further bad rows are only counted; --max-warnings 0 shows them all")
	}
}

// classify gives one message for the held rows if their input still looks foreign, now that more of it has been seen.
func (b *badRows) classify() {
	held := b.held
	b.held = nil
	if held == nil {
		return
	}
	if verdict := b.foreignFormat(held[0]); verdict != nil {
		b.isForeign[held[0].Source] = true
		if b.isNews(verdict) {
			b.console.say(verdict.Error())
		}
		return
	}
	for _, bad := range held {
		b.report(bad)
	}
}

func (b *badRows) endInput() {
	b.lock.Lock()
	defer b.lock.Unlock()
	b.classify()
}

// conclude ends the warnings with their total, if some were left out.
func (b *badRows) conclude() {
	b.lock.Lock()
	defer b.lock.Unlock()
	b.classify()
	if b.policy.warns() && b.maxWarnings > 0 && b.reported > b.maxWarnings && !b.told {
		b.console.say(fmt.Sprintf("%d bad rows were dropped", b.dropped))
		b.told = true
	}
}

// failsRun reports whether the bad rows make the exit status 1. Under skip and -e damaged rows do not,
// but a whole input of another format does.
func (b *badRows) failsRun() bool {
	hadForeignInput := b.dropped > b.reported
	return hadForeignInput || b.dropped > 0 && b.policy.warns() && !b.exitStatus
}

// withFlags has an error, or the fix for a bad row, name a flag, in the place of the library's option.
func withFlags(err error) error {
	if bad, ok := errors.AsType[*winnow.RowError](err); ok {
		bad.Fix = asFlags.Replace(bad.Fix)
		return err
	}
	return inFlags(err)
}
