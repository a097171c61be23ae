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

// onInterrupt has Ctrl-C call lastWords before it ends the process, until stop is called.
// It cancels nothing, since a write that is blocked would not notice.
func onInterrupt(lastWords func()) (stop func()) {
	if signal.Ignored(os.Interrupt) {
		return func() {}
	}
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	var watching sync.WaitGroup
	watching.Go(func() {
		if _, interrupted := <-interrupts; interrupted {
			signal.Stop(interrupts)
			time.AfterFunc(lastWordsTime, die)
			lastWords()
			die()
		}
	})
	return func() {
		signal.Stop(interrupts)
		close(interrupts)
		watching.Wait()
	}
}

// die ends the process by the signal where it can, which tells a shell to leave its loop too.
func die() {
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(os.Interrupt) == nil {
		time.Sleep(lastWordsTime)
	}
	os.Exit(exitInterrupted)
}
