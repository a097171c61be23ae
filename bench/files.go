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

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/winnow/winnow/bench/data"
)

var generators = map[string]func(seed uint64) data.Set{
	"access": data.Access, "mixed": data.Mixed, "events": data.Events, "audit": data.Audit, "wide": data.Wide,
}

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

// derived returns the path of a file that is made from the text of another.
func (c config) derived(path, suffix string, write func(w io.Writer, text []byte) error) string {
	return c.made(filepath.Base(path)+"."+suffix, func(w io.Writer) error { return write(w, must(os.ReadFile(path))) })
}

func (c config) gzipped(path string) string {
	return c.derived(path, "gz", func(w io.Writer, text []byte) error { return pack(gzip.NewWriter(w), text) })
}

func (c config) zstandard(path string) string {
	return c.derived(path, "zst", func(w io.Writer, text []byte) error { return pack(must(zstd.NewWriter(w)), text) })
}

func pack(packer io.WriteCloser, text []byte) error {
	_, err := packer.Write(text)
	return errors.Join(err, packer.Close())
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
