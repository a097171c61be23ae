package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/winnow/winnow/bench/data"
)

var generators = map[string]func(seed uint64) data.Set{
	"access": data.Access, "mixed": data.Mixed, "events": data.Events, "audit": data.Audit, "wide": data.Wide, "cdn": data.CDN, "held-out": data.HeldOut,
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
	return c.made(filepath.Base(path)+".gz", func(w io.Writer) error { return packFile(gzip.NewWriter(w), path) })
}

func (c config) zstandard(path string) string {
	return c.made(filepath.Base(path)+".zst", func(w io.Writer) error { return packFile(must(zstd.NewWriter(w)), path) })
}

func packFile(packer io.WriteCloser, path string) error {
	file := must(os.Open(path))
	_, err := io.Copy(packer, file)
	return errors.Join(err, packer.Close(), file.Close())
}

// gzipFolder returns a pattern for gzip files that share the rows of a set.
func (c config) gzipFolder(set string, rows, files int) string {
	folder := c.kept(fmt.Sprintf("%s-%d-%d.in-%d", set, c.seed, rows, files), func(folder string) {
		check(os.Mkdir(folder, 0o755))
		next := generators[set](c.seed)
		for i := range files {
			file := must(os.Create(filepath.Join(folder, fmt.Sprintf("%04d.jsonl.gz", i))))
			packer := gzip.NewWriter(file)
			check(errors.Join(next.Write(packer, rows/files+min(1, max(0, rows%files-i))), packer.Close(), file.Close()))
		}
	})
	return filepath.Join(folder, "*.gz")
}

func sizeOf(path string) int64 { return must(os.Stat(path)).Size() }

// made writes a file unless an earlier run has.
func (c config) made(name string, write func(io.Writer) error) string {
	return c.kept(name, func(path string) {
		file := must(os.Create(path))
		check(errors.Join(write(file), file.Close()))
	})
}

// kept returns the path of a file or folder, which it creates unless an earlier run has.
func (c config) kept(name string, create func(path string)) string {
	path := filepath.Join(c.dir, name)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		check(os.RemoveAll(path + ".partial"))
		create(path + ".partial")
		check(os.Rename(path+".partial", path))
	}
	return path
}

var buildOnce sync.Once

// winnow returns the path of the command, built from this checkout.
func (c config) winnow() string {
	path := filepath.Join(c.dir, "winnow")
	buildOnce.Do(func() { goBuild("..", "./cmd/winnow", path) })
	return path
}

func goBuild(module, source, program string) {
	build := exec.Command("go", "build", "-o", program, source)
	build.Dir, build.Stderr, build.Env = module, os.Stderr, append(os.Environ(), "CGO_ENABLED=0") // as the README has it
	check(build.Run())
}

// output returns what a command prints, or "" if it fails.
func output(program string, args ...string) string {
	text, err := exec.Command(program, args...).Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(text))
}
