package cli

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

const (
	exitBySignal = 128 // plus the signal's number, as a shell shows it
	// lastWordsTime bounds the wait for a terminal or a pipe that takes no more.
	lastWordsTime = 100 * time.Millisecond
)

// An interruption has Ctrl-C or SIGTERM call lastWords before it ends the process. It
// cancels nothing, since a write that is blocked would not notice.
type interruption struct {
	lastWords func()
	hasFailed func() bool    // the process then ends with status 1, and not by the signal
	signals   chan os.Signal // nil unless it is watching
	watching  sync.WaitGroup
}

func (i *interruption) watch() {
	signals := make(chan os.Signal, 1)
	i.signals = signals
	for _, ending := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		if !signal.Ignored(ending) {
			signal.Notify(signals, ending)
		}
	}
	i.watching.Go(func() {
		ending, interrupted := <-signals
		if interrupted {
			signal.Stop(signals)
			time.AfterFunc(lastWordsTime, func() { i.die(ending) })
			i.lastWords()
			i.die(ending)
		}
	})
}

// stop does not return if a signal has come.
func (i *interruption) stop() {
	if i.signals != nil {
		signal.Stop(i.signals)
		close(i.signals)
		i.watching.Wait()
		i.signals = nil
	}
}

// settle is for the end of an input. Ctrl-C also ends the command that feeds a
// pipe, and a count of what came so far must not pass for the result.
func (i *interruption) settle() {
	if i.signals != nil {
		i.stop()
		i.watch()
	}
}

// die ends the process by the signal where it can, which tells a shell to leave its loop too.
func (i *interruption) die(ending os.Signal) {
	if i.hasFailed() {
		os.Exit(exitFailed)
	}
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(ending) == nil {
		time.Sleep(lastWordsTime)
	}
	os.Exit(exitBySignal + int(ending.(syscall.Signal)))
}
