package sample

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A Case is a query, its input and its answer, from a file in testdata/cases.
type Case struct {
	Name, Query, Input string
	Want               []json.RawMessage
	Bad                int    // how many rows are bad
	Error              string // "query" or "input", if the case fails
}

// Cases loads testdata/cases from the working directory or the nearest one above that has it.
// Each name begins with that of its file, as in "times/epochs".
func Cases(t testing.TB) (all []Case) {
	t.Helper()
	for _, file := range caseFiles(t) {
		var some []Case
		data, err := os.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(data, &some)
		}
		if err != nil {
			t.Fatal(file, ": ", err)
		}
		for _, c := range some {
			c.Name = strings.TrimSuffix(filepath.Base(file), ".json") + "/" + c.Name
			all = append(all, c)
		}
	}
	return all
}

func caseFiles(t testing.TB) []string {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if files, _ := filepath.Glob(filepath.Join(dir, "testdata", "cases", "*.json")); len(files) > 0 {
			return files
		}
	}
	t.Fatal("testdata/cases was not found: ", err)
	return nil
}

// Seeds returns the cases, and then each of SeedQueries over SeedRows, for a fuzz target to start from.
func Seeds(t testing.TB) []Case {
	all := Cases(t)
	for _, query := range SeedQueries {
		all = append(all, Case{Query: query, Input: SeedRows})
	}
	return all
}

// SeedQueries has what the shared cases lack of the syntax.
var SeedQueries = []string{
	`a in [NaN, Infinity, -Infinity, -0, 1e21, 1e18, 9007199254740993, 18446744073709551616, "\xff\u0000"]`,
	`t between now-1h30m and datetime("2026-03-01 12:00+01") || !(a = {"b": [null, 'c']}) && and()`,
	`where not ["not"] not in ["A"] ignorecase | sort sort desc nulls first, a.["b c"][-1] | offset 1 | limit 2`,
	`stats percentile(a, 99.9) as "p 1", count_distinct(.) by bucket(t, 5m), bucket(a, 0.1) as by`,
	`select datetime(t, "Europe/Oslo"), datetime(a, "ms") as m, json(s).b[0], len(text(.)) | distinct .`,
	`any(b, none(c, . matches '^\d+(x|y)$') or all(., exists(d))) | count by duration(s)`,
	`stats sum(a), avg(a), min(t), max(a) by b.c`,
	`select -a * (a - 1.5) % 7 / -2, t + 1h30m as u, datetime(t) - t > 1.5s as late, [5] + .["5m"].x as c | sort -u natural ignorecase`,
	`a >= .b.c * 2 or s in .b or t between .t and now or s < "1.10" natural and not "x" # note`,
	`s not contains "x" and a is not null and a not between 1 and 2 | stats count(*) by s | sort by count() desc | head 1`,
	`select if(a > 1, s, b.c == 3, t, null) as i, coalesce(x, b, []) as c, least(a, 0), greatest(text(s), "a"), kind(b), round(abs(a), -2)`,
	`select concat(upper(trim(s)), a), substr(s, -2, 1), join(split(s, "m"), "-"), replace(s, '(\d)', "<$1>"), extract(s, '(?P<n>\d)').n`,
	`select keys(.), values(b), entries(.)[0].key, find(b, c != null).c as f, filter(a, . > 1) as g, pattern(s), logfmt(s), url(s).path`,
	`cidr(s, "10.0.0.0/8", "::/0") or severity(s, "pino") >= "warn" or bytes(a) > 1 | select format_time(parse_time(s, "%Mm%Ss"), "%F", "Europe/Oslo")`,
	`set b.e = a + 1, s = null | drop b.c, x[0] | unnest a | unnest entries(.) as e | keep e.key, b, a | limit 2 by a, e.key`,
	`stats count(a > 1) / count(), last(s), list(b), list_distinct(a), min_by(s, a), max_by(., text(s)), median(a), p999(a), stddev(a) by bucket(t, 1mo, "Europe/Oslo")`,
}

// SeedRows gives SeedQueries something to read.
const SeedRows = `{"a":9007199254740993,"b":[{"c":["1x"]},{"c":null}],"s":"{\"b\":[1]}","t":"2026-03-01T12:00:00+01:00"}
{"a":-0.0,"b":{"c":1},"b":{"d":2},"b.c":3,"s":"2m3s","t":1772366400.25}
{"\u0061":[1e18,"2",null],"s":"\ud800\u00e9"}`
