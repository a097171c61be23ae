package main

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/slogfilter"
)

// A handRule is a condition as a handler would have it written out.
type handRule struct {
	least slog.Level // below which nothing is kept
	keeps func(with []slog.Attr, r slog.Record) bool
}

var slogWorkloads = []struct {
	name, cond string
	handRule
}{{
	"level", `severity(level) >= "warn"`,
	handRule{slog.LevelWarn, func([]slog.Attr, slog.Record) bool { return true }},
}, {
	"level or user", `severity(level) >= "warn" or user == "ada"`,
	handRule{slog.LevelDebug, func(with []slog.Attr, r slog.Record) bool {
		return r.Level >= slog.LevelWarn || attr(with, &r, "user").String() == "ada"
	}},
}, {
	"group and message", `http.status >= 500 or msg contains "timeout"`,
	handRule{slog.LevelDebug, func(with []slog.Attr, r slog.Record) bool {
		isFailure := func(a slog.Attr) bool { return a.Key == "status" && a.Value.Int64() >= 500 }
		http := attr(with, &r, "http")
		return http.Kind() == slog.KindGroup && slices.ContainsFunc(http.Group(), isFailure) || strings.Contains(r.Message, "timeout")
	}},
}}

// slogRecords races package slogfilter against a handler written for one condition. Both drop nearly every record.
func slogRecords(c config) {
	t := table{config: c, id: "slog", title: "1,000 calls of a slog.Logger whose handler drops the record", columns: raceColumns}
	for _, w := range slogWorkloads {
		t.race(w.name, func() race {
			ours := logging("winnow", func(next slog.Handler) slog.Handler {
				return must(slogfilter.New(next, must(winnow.ParseCond(w.cond))))
			})
			name := "a hand-written handler"
			if allocations := testing.AllocsPerRun(3, ours.run); allocations > 0 {
				name += fmt.Sprintf(" (winnow allocates %.0f times)", allocations)
			}
			theirs := logging(name, func(next slog.Handler) slog.Handler { return &handWritten{next, w.handRule, nil} })
			return race{winnow: ours, peers: []contender{theirs}, target: 0.5}
		})
	}
}

func logging(name string, filter func(next slog.Handler) slog.Handler) contender {
	var passed recordCounter
	ctx, logger := context.Background(), slog.New(filter(&passed)).With("service", "api", "region", "eu")
	http := slog.Group("http", "method", "GET", "status", 200)
	return inProcess(name, func() int {
		passed = 0
		for i := range 1000 {
			logger.LogAttrs(ctx, slog.LevelInfo, "request completed", slog.Int("id", i), slog.String("user", "bob"), http, slog.Duration("took", time.Millisecond))
		}
		logger.LogAttrs(ctx, slog.LevelError, "upstream timeout")
		return int(passed)
	}, func(passed int) []string { return []string{fmt.Sprint(passed)} })
}

type recordCounter int

func (*recordCounter) Enabled(context.Context, slog.Level) bool { return true }
func (n *recordCounter) WithAttrs([]slog.Attr) slog.Handler     { return n }
func (n *recordCounter) WithGroup(string) slog.Handler          { return n }

func (n *recordCounter) Handle(context.Context, slog.Record) error {
	*n++
	return nil
}

// handWritten leaves WithGroup to the next handler, since the workloads do not call it.
type handWritten struct {
	slog.Handler
	handRule
	with []slog.Attr
}

func (h *handWritten) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= h.least && h.Handler.Enabled(ctx, level)
}

func (h *handWritten) Handle(ctx context.Context, r slog.Record) error {
	if !h.keeps(h.with, r) {
		return nil
	}
	return h.Handler.Handle(ctx, r)
}

func (h *handWritten) WithAttrs(attrs []slog.Attr) slog.Handler {
	return &handWritten{h.Handler.WithAttrs(attrs), h.handRule, slices.Concat(h.with, attrs)}
}

// attr returns the first value with a key, from the record or else from With. It is "" if there is none.
func attr(with []slog.Attr, r *slog.Record, key string) slog.Value {
	for a := range r.Attrs {
		if a.Key == key {
			return a.Value.Resolve()
		}
	}
	if i := slices.IndexFunc(with, func(a slog.Attr) bool { return a.Key == key }); i >= 0 {
		return with[i].Value
	}
	return slog.StringValue("")
}
