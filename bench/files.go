package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/winnow/winnow/bench/data"
)

var generators = map[string]func(seed uint64) data.Set{"access": data.Access, "mixed": data.Mixed, "events": data.Events}

// file returns the path of a generated set.
func (c config) file(set string, rows int) string {
	return c.made(fmt.Sprintf("%s-%d-%d.jsonl", set, c.seed, rows), func(w io.Writer) error { return generators[set](c.seed).Write(w, rows) })
}

// goOutput returns the path of what the go command prints.
func (c config) goOutput(name string, args ...string) string {
	return c.made(name, func(w io.Writer) error {
		command := exec.Command("go", args...)
		command.Stdout = w
		return command.Run()
	})
}

// made writes a file unless an earlier run has.
func (c config) made(name string, write func(io.Writer) error) string {
	path := filepath.Join(c.dir, name)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		partial := must(os.Create(path + ".partial"))
		check(errors.Join(write(partial), partial.Close()))
		check(os.Rename(partial.Name(), path))
	}
	return path
}

var buildOnce sync.Once

// winnow returns the path of the command, built from this checkout.
func (c config) winnow() string {
	path := filepath.Join(c.dir, "winnow")
	buildOnce.Do(func() {
		build := exec.Command("go", "build", "-o", path, "./cmd/winnow")
		build.Dir, build.Stderr, build.Env = "..", os.Stderr, append(os.Environ(), "CGO_ENABLED=0") // as the README has it
		check(build.Run())
	})
	return path
}
