package cli

import (
	"os"
	"os/signal"
	"sync"
	"time"
)

const (
	exitInterrupted = 128 + 2 // as a shell shows SIGINT
	// lastWordsTime bounds the wait for a terminal or a pipe that takes no more.
	lastWordsTime = 100 * time.Millisecond
)

// An interruption has Ctrl-C call lastWords before it ends the process. It
// cancels nothing, since a write that is blocked would not notice.
type interruption struct {
	lastWords func()
	signals   chan os.Signal // nil unless it is watching
	watching  sync.WaitGroup
}

func (i *interruption) watch() {
	if signal.Ignored(os.Interrupt) {
		return
	}
	signals := make(chan os.Signal, 1)
	i.signals = signals
	signal.Notify(signals, os.Interrupt)
	i.watching.Go(func() {
		if _, interrupted := <-signals; interrupted {
			signal.Stop(signals)
			time.AfterFunc(lastWordsTime, die)
			i.lastWords()
			die()
		}
	})
}

// stop does not return if Ctrl-C has come.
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
func die() {
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(os.Interrupt) == nil {
		time.Sleep(lastWordsTime)
	}
	os.Exit(exitInterrupted)
}
