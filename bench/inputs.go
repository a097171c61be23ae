package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
)

// An input is the access set in a form that tends to fall off a fast path.
type input struct {
	name    string
	file    func(c config, access string) string
	flags   []string
	options string // of DuckDB's read_json
	at      string // the key of the rows in an envelope
	piped   bool
	target  float64
}

const jsonLines = "format='newline_delimited'"

var awkwardInputs = []input{
	{name: "JSON Lines, to compare", file: unchanged, options: jsonLines},
	{name: "pretty-printed objects", file: rewritten("pretty", "", "\n", "\n", indented("")), options: "format='unstructured'"},
	{name: "one array on one line", file: rewritten("array", "[", ",", "]", asItIs), options: "format='array'"},
	{name: "one array, pretty-printed", file: rewritten("pretty-array", "[\n  ", ",\n  ", "\n]\n", indented("  ")), options: "format='array'"},
	{
		name: "an envelope, with --at", file: rewritten("envelope", `{"next":null,"data":[`, ",", "]}", asItIs),
		flags: []string{"--at", "data"}, at: "data", options: "format='unstructured'",
	},
	{name: "gzip", file: config.gzipped, options: jsonLines},
	{name: "zstd", file: config.zstandard, options: jsonLines},
	{name: "a pipe", file: unchanged, options: jsonLines, piped: true},
	{name: "rows of 1 MB", file: hugeRows, options: jsonLines},
	{name: "heavy escapes", file: rewritten("escapes", "", "\n", "\n", saying(`\"C:\\logs\\app\"\n\tcaf\u00e9 \ud83d\ude00 <a href=\"\/x\">\r\n`)), options: jsonLines, target: 2},
	{name: "ever-new keys", file: rewritten("keys", "", "\n", "\n", withNewKey), options: jsonLines, target: 2},
	{name: "non-ASCII text", file: rewritten("unicode", "", "\n", "\n", saying("Запрос не выполнен: 東京リージョンへの接続 für Zoë 😀 ")), options: jsonLines},
	{name: "one bad line in ten", file: rewritten("broken", "", "\n", "\n", cutShort), flags: []string{"--bad-rows", "skip"}, options: jsonLines + ", ignore_errors=true"},
}

// inputs asks each input one question, which reads a text, a key and a number.
func inputs(c config) {
	t := table{config: c, id: "inputs", title: "The command on awkward inputs", columns: raceColumns}
	for _, in := range awkwardInputs {
		t.race(in.name, func() race {
			rows := 500_000
			if in.target > 0 {
				rows = largeAccess
			}
			access := c.file("access", c.scaled(rows))
			file := in.file(c, access)
			size := sizeOf(file)
			j := job{
				query: `message contains "timeout" | stats count(), avg(latency_ms) by service`, agree: unordered("service", "count", "avg_latency_ms"),
				sql: []string{"SELECT service, count(*) AS count, avg(latency_ms) AS avg_latency_ms FROM " + in.from(size) + " WHERE contains(message, 'timeout') GROUP BY service"},
			}
			args := slices.Concat(in.flags, []string{j.query, file})
			if in.piped {
				j.piped, file, args = file, "/dev/stdin", args[:len(args)-1]
			}
			if in.at != "" { // DuckDB is slow on one huge object
				j.jq = "[inputs." + in.at + `[] | select(.message | contains("timeout"))] | group_by(.service)[]` +
					` | {service: .[0].service, count: length, avg_latency_ms: (map(.latency_ms) | add / length)}`
			}
			return race{
				winnow: j.command("winnow", c.winnow(), args...), peers: slices.Concat(j.duckDB(file), j.jqLike(file)),
				bytes:  max(size, sizeOf(access)), // of a compressed file, its text
				target: in.target,
			}
		})
	}
}

// from is how DuckDB reads the input. It must hold an envelope whole, and so is told its size.
func (in input) from(size int64) string {
	if in.at == "" {
		return "read_json('FILE', records=true, auto_detect=false, " + in.options + ", columns={service: 'VARCHAR', message: 'VARCHAR', latency_ms: 'DOUBLE'})"
	}
	return fmt.Sprintf("(SELECT unnest(%s, recursive := true) FROM read_json('FILE', records=true, auto_detect=false, %s, maximum_object_size=%d, "+
		"columns={%[1]s: 'STRUCT(service VARCHAR, message VARCHAR, latency_ms DOUBLE)[]'}))", in.at, in.options, size+1024)
}

func unchanged(_ config, access string) string { return access }

// rewritten makes a file of each row as changed, with text before, between and after them.
func rewritten(suffix, before, between, after string, change func(n int, row []byte) []byte) func(config, string) string {
	return func(c config, access string) string {
		return c.derived(access, suffix, func(w io.Writer, text []byte) error {
			rows := rowsOf(text)
			for n := range rows {
				rows[n] = change(n, rows[n])
			}
			_, err := w.Write(slices.Concat([]byte(before), bytes.Join(rows, []byte(between)), []byte(after)))
			return err
		})
	}
}

func rowsOf(text []byte) [][]byte { return bytes.Split(bytes.TrimSpace(text), []byte("\n")) }

func asItIs(_ int, row []byte) []byte { return row }

func indented(margin string) func(int, []byte) []byte {
	return func(_ int, row []byte) []byte {
		var pretty bytes.Buffer
		check(json.Indent(&pretty, row, margin, "  "))
		return pretty.Bytes()
	}
}

// saying starts each message with one to three copies of some text.
func saying(text string) func(int, []byte) []byte {
	const message = `"message":"`
	return func(n int, row []byte) []byte {
		return bytes.Replace(row, []byte(message), []byte(message+strings.Repeat(text, 1+n%3)), 1)
	}
}

// withNewKey gives each row a key that no other has, beside those that the query reads.
func withNewKey(n int, row []byte) []byte {
	return bytes.Replace(row, []byte(`"latency_ms":`), fmt.Appendf(nil, `"job_%x":%d,"latency_ms":`, n, n%100), 1)
}

// cutShort breaks every tenth row inside one of its keys. After a cut between
// values, DuckDB loses the next row too, and so gives another answer.
func cutShort(n int, row []byte) []byte {
	if n%10 == 9 {
		return row[:bytes.LastIndex(row[:10+n%(len(row)-10)], []byte(`":`))]
	}
	return row
}

// hugeRows has one row in 2,750 carry the rest, as an array. They are few, so all pass the test.
func hugeRows(c config, access string) string {
	return c.derived(access, "huge", func(w io.Writer, text []byte) error {
		for rows := range slices.Chunk(rowsOf(text), 2750) {
			carrier := saying("timeout ")(0, rows[0])
			if _, err := fmt.Fprintf(w, "{\"batch\":[%s],%s\n", bytes.Join(rows[1:], []byte(",")), carrier[1:]); err != nil {
				return err
			}
		}
		return nil
	})
}
