package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// specialists races programs that do less: ripgrep parses nothing, and simdjson's knows the layout and validates little.
func specialists(c config) {
	file := func() string { return c.file(cdn.set, c.scaled(cdn.rows)) }
	t := table{config: c, id: "ripgrep", title: "One rare id against ripgrep", columns: raceColumns}
	t.rareID(cdn, file)

	t = table{config: c, id: "simdjson", title: "Against a hand-written simdjson program", columns: raceColumns}
	program := sync.OnceValue(c.simdjson)
	for _, j := range []job{cdn.numeric(), cdn.group()} {
		t.race(j.name, func() race {
			peer := j.command("simdjson", program(), j.name, file())
			return race{winnow: j.command("winnow", c.winnow(), j.query, file()), peers: []contender{peer}, bytes: sizeOf(file()), target: 1}
		})
	}
}

func (t *table) rareID(s shape, file func() string) {
	for _, w := range []struct{ name, query string }{{"an id by ==", s.id + " == %q"}, {"an id anywhere in the row", "%q"}} {
		t.race(w.name, func() race {
			id := gjson.GetBytes(middleRow(file()), s.id).Str
			r := race{winnow: textCommand("winnow", t.winnow(), "--bad-rows", "skip", fmt.Sprintf(w.query, id), file()), bytes: sizeOf(file()), target: 1}
			for _, reading := range []string{"--mmap", "--no-mmap"} {
				r.peers = append(r.peers, textCommand("ripgrep", "rg", "--no-config", reading, "-F", id, file()))
			}
			return r
		})
	}
}

func middleRow(path string) []byte {
	file, text := must(os.Open(path)), make([]byte, min(1<<20, sizeOf(path)/2))
	must(file.ReadAt(text, sizeOf(path)/2))
	check(file.Close())
	return bytes.SplitN(text, []byte("\n"), 3)[1]
}

// simdjson returns the path of the program, or "" if it cannot be built here.
func (c config) simdjson() string {
	const source = "simdjson/main.cpp"
	flags := output("pkg-config", "--cflags", "--libs", "simdjson")
	if flags == "" || !installed("c++") {
		return ""
	}
	program := filepath.Join(c.dir, "simdjson-"+output("pkg-config", "--modversion", "simdjson"))
	if built, err := os.Stat(program); err == nil && built.ModTime().After(must(os.Stat(source)).ModTime()) {
		return program
	}
	build := exec.Command("c++", slices.Concat(
		[]string{"-std=c++17", "-O3", "-DNDEBUG", "-march=haswell", "-pthread", "-o", program, source},
		strings.Fields(flags), []string{"-Wl,-rpath," + output("pkg-config", "--variable=libdir", "simdjson")})...)
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		log.Printf("%s: %v", source, err)
		return ""
	}
	return program
}
