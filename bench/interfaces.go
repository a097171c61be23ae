package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/bench/data"
)

const smallSize = 100

// A wideSet is the same rows in each form that an interface takes, made when first needed.
type wideSet struct {
	large   bool
	command func() string
	file    func() string
	users   func() string
	text    func() []byte
	lines   func() [][]byte
	maps    func() []row
	anys    func() []any
	structs func() []data.WideRow
}

func newWideSet(c config, size int) wideSet {
	s := wideSet{large: size > smallSize, command: c.winnow, maps: load[row](c, "wide", size), structs: load[data.WideRow](c, "wide", size)}
	s.file = func() string { return c.file("wide", size) }
	s.users = c.usersFile
	s.text = sync.OnceValue(func() []byte { return must(os.ReadFile(s.file())) })
	s.lines = sync.OnceValue(func() [][]byte { return slices.Collect(bytes.Lines(s.text())) })
	s.anys = sync.OnceValue(func() []any { return boxed(s.maps()) })
	return s
}

// An iface is a column of the wide table: a way to put a query to winnow.
type iface struct {
	name  string
	peers peerKind
	ready func(feature, wideSet) work // nil if the feature does not apply
}

func (i iface) contenders(f feature, s wideSet) []contender {
	if run := i.ready(f, s); run != nil {
		return []contender{f.agree.contender(i.name, run)}
	}
	return nil
}

var interfaces = []iface{
	{"maps", onDecoded, func(f feature, s wideSet) work {
		rows := s.maps()
		return f.from(asMaps, func() winnow.Query { return winnow.From(rows) })
	}},
	{"structs", onDecoded, func(f feature, s wideSet) work {
		rows, end := s.structs(), asMaps
		if f.whole {
			end = asStructs
		}
		return f.from(end, func() winnow.Query { return winnow.From(rows) })
	}},
	{"index", onDecoded, func(f feature, s wideSet) work {
		run := f.from(asMaps, winnow.NewIndex(s.maps()).Query)
		run(io.Discard) // builds the columns
		return run
	}},
	{"Match", onDecoded, func(f feature, s wideSet) work {
		if f.cond == "" {
			return nil
		}
		rows, filter := s.anys(), f.filter()
		return func(io.Writer) any { return matches(rows, filter.Match) }
	}},
	{"FromBytes", onText, func(f feature, s wideSet) work {
		text := s.text()
		return f.from(asText, func() winnow.Query { return winnow.FromBytes(text) })
	}},
	{"FromJSON", onText, func(f feature, s wideSet) work {
		text := s.text()
		return f.from(asText, func() winnow.Query { return winnow.FromJSON(bytes.NewReader(text)) })
	}},
	{"MatchJSON", onText, func(f feature, s wideSet) work {
		if f.cond == "" {
			return nil
		}
		lines, filter := s.lines(), f.filter()
		if !s.large {
			return func(io.Writer) any { return matches(lines, filter.MatchJSON) }
		}
		return func(io.Writer) any { // on as many cores as DuckDB has
			var count atomic.Int64
			onAllCores(len(lines), func(from, to int) { count.Add(int64(matches(lines[from:to], filter.MatchJSON))) })
			return int(count.Load())
		}
	}},
	{"command", onFile, func(f feature, s wideSet) work {
		if f.ending != usual && f.ending != asText {
			return nil
		}
		return process(s.command(), append(tableFlags(f.query, s.users()), f.query, s.file())...)
	}},
}

func (f feature) filter() *winnow.Filter { return must(winnow.Compile(must(winnow.ParseCond(f.cond)))) }

func matches[T any](events []T, match func(T) (bool, error)) (count int) {
	for _, e := range events {
		if must(match(e)) {
			count++
		}
	}
	return count
}

// An ending is the terminal that a query is run with.
type ending int

const (
	usual ending = iota // whichever gives rows in the form of the input
	asMaps
	asStructs
	asText
	asPages
)

// from parses the query once, and builds and runs it each time.
func (f feature) from(end ending, input func() winnow.Query) work {
	if f.ending != usual {
		end = f.ending
	}
	ctx, plan := context.Background(), must(winnow.Parse(f.query, winnow.Params{"users": users()}))
	return func(w io.Writer) any {
		q := input().Apply(plan)
		switch end {
		case asStructs:
			return must(winnow.Collect[data.WideRow](ctx, q))
		case asText:
			check(q.WriteJSON(ctx, w))
			return nil
		case asPages:
			pager := q.Paginate(20)
			defer pager.Close()
			return slices.Concat(must(pager.Next(ctx)), must(pager.Next(ctx)), must(pager.Next(ctx)))
		default:
			return must(q.Rows(ctx))
		}
	}
}
