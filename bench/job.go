package main

import (
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// A job is one question, as each command would ask it. In sql, FILE stands for the
// input; there may be several ways to ask, and the fastest counts.
type job struct {
	name   string
	query  string
	sql    []string
	jq     string // run with -n, so that it reads inputs itself
	miller []string
	agree  agreement
	piped  string // a file to send through a pipe to standard input
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// duckDB tries each way to ask with each way to write the result.
func (j job) duckDB(file string) []contender {
	peers := j.duckDBByCopy(file)
	for _, sql := range j.statements(file) {
		mode := "-jsonlines"
		if isText(sql) {
			mode = "-list"
		}
		if installed("duckdb") {
			peers = append(peers, j.command("DuckDB 1.5", "duckdb", mode, "-noheader", "-c", sql))
		}
	}
	return peers
}

// duckDBByCopy leaves out the shell's own writer, which only ties on a small result and loses on a large one.
func (j job) duckDBByCopy(file string) (peers []contender) {
	for _, sql := range j.statements(file) {
		format := "FORMAT json"
		if isText(sql) {
			format = "FORMAT csv, HEADER false, QUOTE '', ESCAPE ''"
		}
		sql = "COPY (" + sql + ") TO '/dev/stdout' (" + format + ")"
		if installed("duckdb") {
			peers = append(peers, j.command("DuckDB 1.5", "duckdb", "-c", sql))
		}
		if installed("duckdb2") {
			peers = append(peers, j.command("DuckDB 2.0", "duckdb2", sql))
		}
	}
	return peers
}

func (j job) statements(file string) (all []string) {
	for _, sql := range j.sql {
		all = append(all, strings.Replace(sql, "FILE", strings.ReplaceAll(file, "'", "''"), 1))
	}
	return all
}

// isText reports whether a statement gives the text of rows as it is.
func isText(sql string) bool { return strings.HasPrefix(sql, "SELECT json ") }

func (j job) jqLike(file string) (peers []contender) {
	for _, program := range []string{"jq", "jaq"} {
		if installed(program) && j.jq != "" {
			peers = append(peers, j.command(program, program, "-nc", j.jq, file))
		}
	}
	if installed("mlr") && j.miller != nil {
		peers = append(peers, j.command("Miller", "mlr", slices.Concat([]string{"--jsonl"}, j.miller, []string{file})...))
	}
	return peers
}

func (j job) command(name, program string, args ...string) contender {
	if j.piped != "" {
		program, args = "sh", append([]string{"-c", `cat "$0" | "$@"`, j.piped, program}, args...)
	}
	return j.agree.contender(name, process(program, args...))
}

func process(program string, args ...string) work {
	return func(w io.Writer) any {
		command := exec.Command(program, args...)
		command.Stderr = os.Stderr
		if w != io.Discard { // the null device costs less than a pipe
			command.Stdout = w
		}
		check(command.Run())
		return nil
	}
}
