package main

import (
	"fmt"
	"io"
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

	settings string // statements that DuckDB runs first
	variant  string // follows a name, to say how the settings differ
	peaks    peaks  // if not nil, takes each command's peak memory
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// duckDB tries each way to ask in each version. It writes by COPY, since the shell's
// own writer only ties on a small result and loses on a large one.
func (j job) duckDB(file string) (peers []contender) {
	for _, sql := range j.statements(file) {
		format := "FORMAT json"
		if isText(sql) {
			format = "FORMAT csv, HEADER false, QUOTE '', ESCAPE ''"
		}
		sql = j.settings + "COPY (" + sql + ") TO '/dev/stdout' (" + format + ")"
		peers = append(peers, j.command("DuckDB 1.5"+j.variant, "duckdb", "-c", sql), j.command("DuckDB 2.0"+j.variant, "duckdb2", sql))
	}
	return peers
}

func (j job) statements(file string) (all []string) {
	for _, sql := range j.sql {
		all = append(all, strings.Replace(sql, "'FILE'", sqlString(file), 1))
	}
	return all
}

// isText reports whether a statement gives the text of rows as it is.
func isText(sql string) bool { return strings.HasPrefix(sql, "SELECT json ") }

func (j job) jqLike(file string) (peers []contender) {
	for _, program := range []string{"jq", "jaq"} {
		if j.jq != "" {
			peers = append(peers, j.command(program, program, "-nc", j.jq, file))
		}
	}
	if j.miller != nil {
		peers = append(peers, j.command("Miller", "mlr", slices.Concat([]string{"--jsonl"}, j.miller, []string{file})...))
	}
	return peers
}

func (j job) command(name, program string, args ...string) contender {
	if !installed(program) {
		return contender{name: name}
	}
	if j.peaks != nil {
		return j.agree.contender(name, j.peaks.process(name, program, args...))
	}
	if j.piped != "" {
		program, args = "sh", append([]string{"-c", `cat "$0" | "$@"`, j.piped, program}, args...)
	}
	return j.agree.contender(name, process(program, args...))
}

func process(program string, args ...string) work {
	return func(w io.Writer) any {
		command := exec.Command(program, args...)
		var complaint strings.Builder
		command.Stderr = &complaint
		if w != io.Discard { // the null device costs less than a pipe
			command.Stdout = w
		}
		if err := command.Run(); err != nil {
			cause, _, _ := strings.Cut(complaint.String(), "\n")
			panic(failure{fmt.Errorf("%w: %s", err, cause)})
		}
		return nil
	}
}
