// Command winnow filters, sorts and groups JSON logs. Run winnow --help for usage.
package main

import (
	"context"
	"os"
	_ "time/tzdata" // named zones mean the same on a machine with no zone files

	"github.com/mattn/go-colorable"

	"github.com/winnow/winnow/internal/cli"
	"github.com/winnow/winnow/internal/cli/memory"
)

func main() {
	memory.Prepare()
	widen(os.Stdin)
	colorable.EnableColorsStdout(nil) // a console of Windows must be asked to obey escapes
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
