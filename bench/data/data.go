// Package data generates the benchmark's sets of JSON Lines from a seed.
package data

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"time"
)

// A Set appends its next row to a line.
type Set func(line []byte) []byte

// Write writes the next n rows of the set as JSON Lines.
func (s Set) Write(w io.Writer, n int) error {
	buffered := bufio.NewWriterSize(w, 1<<20)
	var line []byte
	for range n {
		line = append(s(line[:0]), '\n')
		if _, err := buffered.Write(line); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

type dice struct {
	*rand.Rand
	clock time.Time
}

func newDice(seed uint64) *dice {
	return &dice{rand.New(rand.NewPCG(seed, 0)), time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)}
}

func pick[T any](d *dice, from ...T) T { return from[d.IntN(len(from))] }

// time moves forward, a little out of order, as in a log that many threads write.
func (d *dice) time(step time.Duration) string {
	d.clock = d.clock.Add(time.Duration(d.Int64N(int64(2 * step))))
	return d.clock.Add(-time.Duration(d.Int64N(int64(20 * step)))).Format("2006-01-02T15:04:05.000Z")
}

func (d *dice) level() string {
	return pick(d, "info", "info", "info", "info", "info", "info", "info", "debug", "warn", "error")
}

func (d *dice) service() string {
	return pick(d, "api", "auth", "billing", "cart", "catalog", "checkout", "email", "gateway", "inventory", "search", "shipping", "recommendations")
}

func (d *dice) message() string {
	return fmt.Sprintf("%s %s after %d attempts%s",
		pick(d, "request", "upstream call", "database query", "cache lookup", "payment authorisation", "session refresh"),
		pick(d, "completed", "completed", "completed", "was retried", "was rejected by the rate limiter", "failed with a timeout", "returned no rows"),
		1+d.IntN(4), pick(d, "", "", " on the primary", " while the pool was draining"))
}

func (d *dice) path() string {
	return fmt.Sprintf("/api/v%d/%s/%d", 1+d.IntN(2), pick(d, "users", "orders", "products", "sessions", "invoices"), d.IntN(100_000))
}

func (d *dice) status() int {
	return pick(d, 200, 200, 200, 200, 200, 200, 200, 200, 200, 201, 204, 301, 304, 400, 401, 404, 429, 500, 502, 503)
}

func (d *dice) latency() float64 { return math.Round(math.Exp(4+1.2*d.NormFloat64())*100) / 100 }

func (d *dice) country() string {
	return pick(d, "US", "DE", "GB", "FR", "BR", "IN", "JP", "NO", "CA", "AU")
}

func (d *dice) id() string { return fmt.Sprintf("%016x%016x", d.Uint64(), d.Uint64()) }

func (d *dice) tags() []string {
	tags := []string{pick(d, "prod", "prod", "staging")}
	for range d.IntN(4) {
		tags = append(tags, pick(d, "eu-west", "us-east", "canary", "mobile", "web", "internal", "retry"))
	}
	return tags
}
