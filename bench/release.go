package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

// againstRelease races this checkout against an earlier commit. Each is a process that holds the maps.
func againstRelease(c config) {
	t := table{config: c, id: "release", title: "150,000 maps against the release", columns: raceColumns}
	var ours, theirs *server
	start := sync.OnceFunc(func() {
		ours = c.serve("..", "checkout")
		if commit := output("git", "rev-parse", "--short", c.release+"^{commit}"); commit != "" {
			theirs = c.serve(c.kept("tree-"+commit, func(folder string) {
				check(os.Mkdir(folder, 0o755))
				check(exec.Command("sh", "-c", `git -C .. archive "$0" | tar -x -C "$1"`, commit, folder).Run())
			}), commit)
		}
	})
	for _, w := range []struct {
		name   string
		target float64
	}{{"two-key sort", 2.5}, {"Groups", 2}, {"Groups on a warm index", 5}} {
		t.race(w.name, func() race {
			start()
			return race{winnow: ours.contender("winnow", w.name), peers: []contender{theirs.contender(c.release, w.name)}, target: w.target}
		})
	}
	ours.stop()
	theirs.stop()
}

// A server is a running release/main.go. It is nil if there is none.
type server struct {
	command *exec.Cmd
	queries io.WriteCloser
	replies *bufio.Reader
}

func (c config) serve(module, name string) *server {
	program := filepath.Join(c.dir, "release-"+name)
	goBuild(module, must(filepath.Abs("release/main.go")), program)
	command := exec.Command(program, c.file("access", c.scaled(150_000)))
	command.Stderr = os.Stderr
	s := &server{command, must(command.StdinPipe()), bufio.NewReader(must(command.StdoutPipe()))}
	check(command.Start())
	return s
}

func (s *server) ask(query string) string {
	must(fmt.Fprintln(s.queries, query))
	return must(s.replies.ReadString('\n'))
}

func (s *server) contender(name, query string) contender {
	if s == nil {
		return contender{name: name}
	}
	s.ask(query) // waits for the rows to load, and warms the index
	return inProcess(name, func() string { return s.ask(query) }, func(string) []string { return []string{s.ask(query + "?")} })
}

func (s *server) stop() {
	if s != nil {
		check(errors.Join(s.queries.Close(), s.command.Wait()))
	}
}
