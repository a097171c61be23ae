package main

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/winnow/winnow/bench/data"
)

// An agreement says what the results of two contenders must have in common.
type agreement struct {
	keys     []string // of each row
	anyOrder bool
	hashed   bool // the rows are JSON Lines, in order, and too many to keep
}

func ordered(keys ...string) agreement   { return agreement{keys: keys} }
func unordered(keys ...string) agreement { return agreement{keys: keys, anyOrder: true} }
func hashed(keys ...string) agreement    { return agreement{keys: keys, hashed: true} }

// of digests rows in any form that a contender gives: decoded, as JSON Lines, or only counted.
func (a agreement) of(result any) (answer []string) {
	add := func(get func(key string) any) {
		var line []byte
		for _, key := range a.keys {
			line = append(appendValue(line, get(key)), ' ')
		}
		answer = append(answer, string(line))
	}
	switch rows := result.(type) {
	case int:
		add(func(string) any { return rows })
	case []row:
		for _, r := range rows {
			add(func(key string) any { return r[key] })
		}
	case []any:
		for _, r := range rows {
			add(func(key string) any { return r.(row)[key] })
		}
	case []data.WideRow:
		for _, r := range rows {
			add(func(key string) any { return row{"trace_id": r.TraceID, "latency_ms": r.Latency}[key] })
		}
	case []byte:
		for line := range bytes.Lines(rows) {
			add(func(key string) any { return gjson.GetBytes(line, key).Value() })
		}
	}
	if a.anyOrder {
		slices.Sort(answer)
	}
	return answer
}

func (a agreement) ofRows(rows []row) []string { return a.of(rows) }

// appendValue spells numbers to nine digits, since peers do not sum exactly.
func appendValue(text []byte, value any) []byte {
	switch value := value.(type) {
	case int:
		return appendValue(text, float64(value))
	case float64:
		return strconv.AppendFloat(text, value, 'g', 9, 64)
	case time.Time:
		return value.AppendFormat(text, time.RFC3339Nano)
	}
	return fmt.Append(text, value)
}

// work returns its rows, or else writes them as JSON Lines and returns nil.
type work = func(io.Writer) any

func (a agreement) contender(name string, run work) contender {
	return contender{name, func() { run(io.Discard) }, func() func() []string {
		if a.hashed {
			return a.throughFile(run)
		}
		var written bytes.Buffer
		result := run(&written)
		if result == nil {
			result = written.Bytes()
		}
		return func() []string { return a.of(result) }
	}}
}

// throughFile leaves the rows on disk until the clock has stopped. Its answer is their number and a hash.
func (a agreement) throughFile(run work) func() []string {
	file := must(os.CreateTemp("", "winnow-bench-"))
	check(os.Remove(file.Name()))
	run(struct{ io.Writer }{file}) // by a pipe, as any other answer comes
	return func() []string {
		must(file.Seek(0, io.SeekStart))
		rows, hash, lines := 0, sha256.New(), bufio.NewScanner(file)
		for ; lines.Scan(); rows++ {
			must(io.WriteString(hash, a.of(lines.Bytes())[0]))
		}
		check(errors.Join(lines.Err(), file.Close()))
		if rows == 0 {
			return nil
		}
		return []string{fmt.Sprintf("%d rows, %x", rows, hash.Sum(nil))}
	}
}

// inAnyOrder is the digest of whole rows, for a peer that leaves the order open.
func inAnyOrder(rows []row) (lines []string) {
	for _, r := range rows {
		lines = append(lines, string(must(json.Marshal(r))))
	}
	slices.Sort(lines)
	return lines
}
