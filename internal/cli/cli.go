// Package cli is the winnow command: a thin layer on the public API.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/winnow/winnow"
)

// The exit codes.
const (
	exitOK         = 0
	exitFailed     = 1
	exitBadUsage   = 2
	exitBrokenPipe = 128 + 13 // as a shell shows SIGPIPE
)

// A usageError is a mistake in the query or the flags, found before any row is read.
type usageError struct{ error }

// errQuiet is a failure that needs no message, or has had it.
var errQuiet = errors.New("the run failed")

// Run runs the command with the arguments after its name, and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return runOn(ctx, args, stdin, newConsole(stdout, stderr))
}

func runOn(ctx context.Context, args []string, stdin io.Reader, c *console) int {
	err := dispatch(ctx, args, stdin, c)
	switch _, badUsage := errors.AsType[usageError](err); {
	case err == nil:
		return exitOK
	case c.readerLeft:
		return exitBrokenPipe
	case badUsage:
		c.say(err.Error())
		return exitBadUsage
	case !errors.Is(err, errQuiet):
		c.say(err.Error())
	}
	return exitFailed
}

func dispatch(ctx context.Context, args []string, stdin io.Reader, c *console) error {
	if asksForCompletions(args) {
		return writeCompletions(args, c)
	}
	o, err := parseFlags(args)
	switch {
	case err != nil:
		return usageError{fmt.Errorf("%w\nRun winnow --help for usage", err)}
	case o.help:
		return c.print(help())
	case o.version:
		return c.print(version())
	case o.completion != noShell:
		return o.completion.writeScript(c)
	}
	defer o.limitRuntime()()
	j, err := newJob(ctx, o, stdin, c)
	switch {
	case errors.Is(err, winnow.ErrMaxHeldBytes):
		return inFlags(o.explainBound(err))
	case err != nil:
		return usageError{err}
	case o.explain:
		return j.explain()
	case o.plan:
		return j.showPlan(ctx)
	}
	return j.run(ctx)
}
