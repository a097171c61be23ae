package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

const verdictMet, verdictMissed = "met", "missed"

// A record is a row of a table.
type record struct {
	Cells   []string `json:"cells"`
	Ratio   float64  `json:"ratio,omitempty"` // 0 unless every peer was there
	Target  float64  `json:"target,omitempty"`
	Verdict string   `json:"verdict,omitempty"`
	Peak    float64  `json:"peak,omitempty"` // winnow's memory over its bound
	Setup   string   `json:"setup"`
}

// A section is a table's heading and its workloads, measured or not.
type section struct {
	id, title, columns string
	workloads          []string
}

// A report is the rows of this run, over those of earlier ones.
type report struct {
	setup    string
	path     string // "" if nothing is saved
	records  map[string]record
	sections []*section
	failures int
}

func (r *report) open(path string) {
	r.path, r.records = path, map[string]record{}
	if text, err := os.ReadFile(path); !errors.Is(err, fs.ErrNotExist) {
		check(json.Unmarshal(must(text, err), &r.records))
	}
}

func (r *report) list(t *table, workload string) {
	i := slices.IndexFunc(r.sections, func(s *section) bool { return s.id == t.id })
	if i < 0 {
		i = len(r.sections)
		r.sections = append(r.sections, &section{id: t.id, title: t.title, columns: t.columns})
	}
	r.sections[i].workloads = append(r.sections[i].workloads, workload)
}

// put saves each row at once, so that a run may be cut short.
func (r *report) put(name string, row record) {
	if r.path != "" {
		row.Setup = r.setup
		r.records[name] = row
		r.save()
	}
}

// save writes a line for each row, for the sake of diffs.
func (r *report) save() {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(r.records)) {
		lines = append(lines, fmt.Sprintf("%s: %s", must(json.Marshal(name)), must(json.Marshal(r.records[name]))))
	}
	check(os.WriteFile(r.path+".partial", []byte("{\n"+strings.Join(lines, ",\n")+"\n}\n"), 0o644))
	check(os.Rename(r.path+".partial", r.path))
}

// describeSetup names the machine, the commit and the peers that are commands.
func describeSetup(seed uint64) string {
	find := func(pattern, text string) string {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
			return match[1]
		}
		return "missing"
	}
	machine := fmt.Sprintf("%d cores", runtime.GOMAXPROCS(0))
	if info := output("cat", "/proc/cpuinfo", "/proc/meminfo"); strings.Contains(info, "model name") {
		var kibibytes float64
		must(fmt.Sscan(find(`MemTotal: *(\d+)`, info), &kibibytes))
		machine += fmt.Sprintf(" of %s (family %s, model %s), %.0f GiB",
			find(`model name\s*: (.*)`, info), find(`cpu family\s*: (.*)`, info), find(`model\s*: (.*)`, info), kibibytes/(1<<20))
	}
	commit := output("git", "log", "-1", "--format=%h", "--", ":/*.go", ":/*.s")
	if output("git", "status", "--porcelain", "--", ":/*.go", ":/*.s") != "" {
		commit += " with changes"
	}
	var peers []string
	for _, p := range [][]string{
		{"DuckDB", "duckdb", "--version"}, {"DuckDB", "duckdb2", "COPY (SELECT version()) TO '/dev/stdout'"},
		{"ripgrep", "rg", "--version"}, {"simdjson", "pkg-config", "--modversion", "simdjson"},
		{"jq", "jq", "--version"}, {"jaq", "jaq", "--version"}, {"Miller", "mlr", "--version"}, {"Redis", "redis-server", "--version"},
	} {
		peers = append(peers, p[0]+" "+find(`(\d+\.\d[\w.-]*)`, output(p[1], p[2:]...)))
	}
	return fmt.Sprintf("%s, %s/%s, %s; commit %s, seed %d; %s.", machine, runtime.GOOS, runtime.GOARCH, runtime.Version(), commit, seed, strings.Join(peers, ", "))
}
