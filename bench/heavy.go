package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// heavyWork races DuckDB where users wait longest.
func heavyWork(c config) {
	t := table{config: c, id: "heavy", title: "Heavy work against DuckDB", columns: raceColumns}
	t.heavyRows(cdn, c.scaled(cdn.rows))
	t.spillRows(cdn, 2*c.scaled(cdn.rows))
	t = table{config: c, id: "tenfold", title: "Heavy work at ten times the size", columns: raceColumns}
	t.heavyRows(cdn, 10*c.scaled(cdn.rows))
	t.spillRows(cdn, 10*c.scaled(cdn.rows))
}

func (t *table) heavyRows(s shape, rows int) {
	file := func() string { return t.file(s.set, rows) }
	for _, j := range s.heavyJobs() {
		t.race(j.name, func() race { return t.againstDuckDB(j, file(), 2) })
	}

	j := s.group()
	t.race("2,000 gzip files", func() race {
		pattern := t.gzipFolder(s.set, rows, min(2000, rows))
		args := append([]string{j.query}, must(filepath.Glob(pattern))...)
		return race{winnow: j.command("winnow", t.winnow(), args...), peers: j.duckDB(pattern), bytes: sizeOf(file()), target: 2}
	})
	t.race("one gzip file", func() race {
		r := t.againstDuckDB(j, t.gzipped(file()), 1)
		r.bytes = sizeOf(file())
		return r
	})
}

// spillRows allows a quarter of the file's size. That needs a file of 1 GB, since DuckDB runs out of a quarter of 500 MB.
func (t *table) spillRows(s shape, rows int) {
	for _, j := range s.spillJobs() {
		name := "four times the memory, " + j.name
		if !strings.Contains(output("time", "--version"), "GNU") {
			t.lacks(name, "GNU time")
			continue
		}
		t.race(name, func() race {
			file := t.file(s.set, rows)
			mebibytes := max(sizeOf(file)/4>>20, 100) // for a small -rows
			j.peaks = peaks{}
			j.settings = fmt.Sprintf("SET memory_limit = '%dMiB'; SET temp_directory = %s; SET preserve_insertion_order = false; ",
				mebibytes, sqlString(filepath.Join(t.dir, "duckdb.tmp")))
			r := t.againstDuckDB(j, file, 1.5, "--memory", fmt.Sprint(mebibytes, "MiB"), "--temp-dir", t.dir)
			j.settings += "SET threads = 1; " // its own advice, for when it runs out of memory
			j.variant = " on one thread"
			r.spares = j.duckDB(file)
			r.peaks, r.bound = j.peaks, mebibytes<<20
			return r
		})
	}
}

func sqlString(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
