package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

// highestPeak is the most that the command may take, as a multiple of --memory.
const highestPeak = 1.25

// peaks has the most bytes that each contender has had resident.
type peaks map[string]int64

// process asks GNU time. The figure that this process could get for a child starts at its own size.
func (p peaks) process(name, program string, args ...string) work {
	return func(w io.Writer) any {
		file := must(os.CreateTemp("", "winnow-bench-"))
		defer func() { check(errors.Join(file.Close(), os.Remove(file.Name()))) }()
		process("time", append([]string{"-f", "%M", "-o", file.Name(), program}, args...)...)(w)
		var kibibytes int64
		must(fmt.Fscan(file, &kibibytes))
		p[name] = max(p[name], kibibytes<<10)
		return nil
	}
}

func (p peaks) beside(name string, bound int64) string {
	if p == nil {
		return ""
	}
	return fmt.Sprintf(", peak %d MiB for %d", p[name]>>20, bound>>20)
}

// memory measures the peak resident size of the command, which Linux reports.
func memory(c config) {
	const limit = 64
	t := table{config: c, id: "memory", title: "Peak memory of the command", columns: "workload | access | ten times that | target"}
	for _, j := range logJobs("") {
		if (j.name == "filter" || j.name == "group" || j.name == "top") && t.measures(j.name, func() { c.file("access", c.rows) }) {
			once, tenfold := peak(c, j.query, 1), peak(c, j.query, 10)
			t.row(j.name, fmt.Sprintf("%.1f MiB", once), fmt.Sprintf("%.1f MiB", tenfold), verdict(fmt.Sprint("under ", limit, " MiB"), max(once, tenfold) < limit))
		}
	}
}

// peak runs a query on the file named so many times. Standard input comes last
// and is held open, so that the process is still there to be asked.
func peak(c config, query string, copies int) (mebibytes float64) {
	args := []string{query}
	for range copies {
		args = append(args, c.file("access", c.rows))
	}
	command := exec.Command(c.winnow(), append(args, "-")...)
	stdin := must(command.StdinPipe())
	check(command.Start())
	must(io.WriteString(stdin, strings.Repeat("\n", 2<<20))) // more than a pipe holds, so it returns once the files are done
	status := string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))))
	check(stdin.Close())
	check(command.Wait())
	_, rest, _ := strings.Cut(status, "VmHWM:")
	var kibibytes float64
	must(fmt.Sscan(rest, &kibibytes))
	return kibibytes / 1024
}
