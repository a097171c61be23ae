package main

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

// A headline sums up the rows whose names begin with a pattern.
type headline struct {
	work, peer, rows string
	inReadme         bool
}

var headlines = []headline{
	{"filter, numeric, substring, group and top 10, on one layout", "DuckDB", "duckdb/(cdn|access)", true},
	{"the same on mixed layouts, an audit log and deep documents", "DuckDB", "duckdb/(mixed|audit|events)", true},
	{"ever-new keys; heavy escapes", "DuckDB", "inputs/(ever-new|heavy escapes)", false},
	{"a group for each row, `count_distinct`, a percentile, full sorts", "DuckDB", "heavy/(a |count)", true},
	{"2,000 gzip files; one gzip file", "DuckDB", "heavy/.*gzip", true},
	{"a sort or group of four times the memory allowed", "DuckDB", "heavy/four", true},
	{"that heavy work on 5 GB", "DuckDB", "tenfold/", false},
	{"a rate, arithmetic, `extract`, `unnest`, `lookup`", "DuckDB", "expressions/duckdb/", true},
	{"scans and heavy work on a set that winnow was not tuned on", "DuckDB", "held-out/", true},
	{"one rare id", "ripgrep", "ripgrep/", true},
	{"numeric; group", "a hand-written simdjson program", "simdjson/", false},
	{"the five scans on 20 to 60 MB", "the fastest of jq, jaq and Miller", "jq/(access|mixed|events)", true},
	{"`MatchJSON`, one core", "fastjson", "match/.*fastjson", false},
	{"`TagsJSON` with 1 or 10,000 rules, one core", "Quamina", `tags/\w+, (one|10,000)`, true},
	{"filters, sorts, groups and expressions on 150,000 maps", "the fastest of expr, cel-go, gojq and gojsonq", "decoded/libraries/|expressions/maps/", true},
	{"fuzzy search in those maps", "sahilm/fuzzy", "decoded/search/[^,]*$", true},
	{"a two-key sort; `Groups`", "the release", "release/", false},
	{"filter, top 50 and group on a warm index, at rest or changing", "a hand-written loop", "index/(warm|changing)/(filter|top 50|group)", true},
	{"`Put` or `Delete`, then a query", "the query alone", "index/change/", false},
	{"100 maps, with a plan that is used again", "expr", "maps/100/", false},
	{"`Match` on a dotted key or an index", "expr", "maps/match/", false},
	{"a slog record that is dropped", "a hand-written handler", "slog/", false},
}

// mostBars keeps a long table out of the chart.
const mostBars = 25

// An entry is a row in its place. Its record is empty if it has not been measured.
type entry struct {
	*section
	workload string
	record
}

func (r *report) entries(s *section) (found []entry) {
	for _, workload := range s.workloads {
		found = append(found, entry{s, workload, r.records[s.id+"/"+workload]})
	}
	return found
}

func (r *report) under(h headline) (found []entry) {
	pattern := regexp.MustCompile("^(?:" + h.rows + ")")
	for _, s := range r.sections {
		for _, e := range r.entries(s) {
			if pattern.MatchString(s.id + "/" + e.workload) {
				found = append(found, e)
			}
		}
	}
	return found
}

// publish writes every page that shows the results. Rows whose workloads are gone are left out.
func (r *report) publish() {
	check(os.WriteFile("results.md", []byte(r.fullTables()), 0o644))
	check(os.WriteFile("../docs/performance.svg", chart(r.bars()), 0o644))
	fill("../docs/performance.md", map[string]string{"setup": r.setupList(), "headlines": r.headlineTable(), "losses": r.losses()})
	fill("../README.md", map[string]string{"speed": r.speedTable()})
}

// fill replaces what a page has between "<!-- bench:NAME -->" and "<!-- bench:end -->".
func fill(path string, parts map[string]string) {
	page := string(must(os.ReadFile(path)))
	for name, text := range parts {
		start, end := "<!-- bench:"+name+" -->\n", "<!-- bench:end -->"
		page = regexp.MustCompile("(?s)"+start+".*?"+end).ReplaceAllLiteralString(page, start+text+end)
	}
	check(os.WriteFile(path, []byte(page), 0o644))
}

func (r *report) setups(sections ...*section) (setups []string) {
	for _, s := range sections {
		for _, e := range r.entries(s) {
			if e.Cells != nil && !slices.Contains(setups, e.Setup) {
				setups = append(setups, e.Setup)
			}
		}
	}
	return setups
}

func (r *report) setupList() (list string) {
	for i, setup := range r.setups(r.sections...) {
		list += fmt.Sprintf("%d. %s\n", i+1, setup)
	}
	return cmp.Or(list, "TBD\n")
}

func (r *report) fullTables() string {
	var page strings.Builder
	fmt.Fprintf(&page, "# Benchmark results\n\n`go run .` writes this page. A ratio is the fastest peer's median time over winnow's, from at least %d interleaved runs,\n"+
		"with the answers checked. DuckDB is the faster of 1.5 and 2.0. [The method](README.md) has the data, the queries and how to read each table.\n\n"+
		"Measured on:\n\n%s", usualRuns, r.setupList())
	setups := r.setups(r.sections...)
	for _, s := range r.sections {
		fmt.Fprintf(&page, "\n## %s\n\nRows `%s/`", s.title, s.id)
		own := r.setups(s)
		if len(own) == 0 {
			page.WriteString(": not measured.\n")
			continue
		}
		for _, setup := range own {
			fmt.Fprintf(&page, ", set-up %d", 1+slices.Index(setups, setup))
		}
		page.WriteString(".\n\n" + heading(s.columns))
		for _, e := range r.entries(s) {
			if e.Cells == nil {
				e.Cells = []string{e.workload, "not measured"}
			}
			page.WriteString(line(e.Cells...))
		}
	}
	return page.String()
}

// span is the range of the values that are not 0.
func span(entries []entry, value func(entry) float64, spell func(float64) string) string {
	var values []float64
	for _, e := range entries {
		if value(e) > 0 {
			values = append(values, value(e))
		}
	}
	if values == nil {
		return "TBD"
	}
	text := strings.Join(slices.Compact([]string{spell(slices.Min(values)), spell(slices.Max(values))}), " to ")
	if len(values) < len(entries) {
		text += fmt.Sprintf(", in %d of %d rows", len(values), len(entries))
	}
	return text
}

func ratios(entries []entry) string {
	return span(entries, func(e entry) float64 { return e.Ratio }, rounded)
}

func rounded(ratio float64) string {
	switch {
	case ratio < 1:
		return fmt.Sprintf("%.2fx", min(ratio, 0.99))
	case ratio < 10:
		return fmt.Sprintf("%.1fx", ratio)
	}
	return fmt.Sprintf("%.0fx", ratio)
}

func (r *report) headlineTable() string {
	text := heading("work | against | ratio | target | rows that meet it")
	for _, h := range headlines {
		entries, met := r.under(h), "TBD"
		verdicts := map[string]int{}
		for _, e := range entries {
			verdicts[e.Verdict]++
		}
		if judged := verdicts[verdictMet] + verdicts[verdictMissed]; judged > 0 {
			met = fmt.Sprintf("%d of %d", verdicts[verdictMet], judged)
		}
		aimed := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.Target == 0 })
		text += line(h.work, h.peer, ratios(entries), span(aimed, func(e entry) float64 { return e.Target }, times), met)
	}
	bounded := r.under(headline{rows: "(heavy|tenfold|held-out)/four"})
	return text + fmt.Sprintf("\nUnder `--memory`, the command's peak over its bound is %s. The target is at most %s.\n",
		span(bounded, func(e entry) float64 { return e.Peak }, times), times(highestPeak))
}

func (r *report) speedTable() string {
	text := heading("work | against | its time over winnow's")
	for _, h := range headlines {
		if h.inReadme {
			text += line(h.work, h.peer, ratios(r.under(h)))
		}
	}
	return text
}

// losses has the worst rows of each table in which winnow is the slower, unless the target allows for that.
func (r *report) losses() string {
	if len(r.records) == 0 {
		return "TBD\n"
	}
	text := heading("table | rows lost | the worst")
	for _, s := range r.sections {
		lost := slices.DeleteFunc(r.entries(s), func(e entry) bool { return e.Ratio == 0 || e.Ratio >= 1 || e.Verdict == verdictMet })
		slices.SortStableFunc(lost, func(a, b entry) int { return cmp.Compare(a.Ratio, b.Ratio) })
		var worst []string
		for _, e := range lost[:min(len(lost), 3)] {
			worst = append(worst, e.workload+" "+rounded(e.Ratio))
		}
		if worst != nil {
			text += line(s.title, fmt.Sprintf("%d of %d", len(lost), len(s.workloads)), strings.Join(worst, "; "))
		}
	}
	return text
}

// bars are the rows of the headlines, table by table.
func (r *report) bars() (bars []bar) {
	charted := map[[2]string]bool{}
	for _, h := range headlines {
		if entries := r.under(h); len(entries) <= mostBars {
			for _, e := range entries {
				charted[[2]string{e.id, e.workload}] = true
			}
		}
	}
	for _, s := range r.sections {
		for _, e := range r.entries(s) {
			if charted[[2]string{s.id, e.workload}] && e.Ratio > 0 && e.Target > 0 {
				bars = append(bars, bar{s.title, e.workload, e.Ratio, e.Target})
			}
		}
	}
	return bars
}
