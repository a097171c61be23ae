package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/sahilm/fuzzy"

	"github.com/winnow/winnow"
)

// fieldOf lets sahilm/fuzzy read the very rows that winnow reads.
type fieldOf struct {
	rows []row
	get  func(row) string
}

func (f fieldOf) Len() int            { return len(f.rows) }
func (f fieldOf) String(i int) string { return f.get(f.rows[i]) }

// fuzzySearch races one word, since sahilm/fuzzy has no more. The two rank
// differently, so they are compared on which rows they find.
func fuzzySearch(c config, load func() []row) {
	message := func(r row) string { return r["message"].(string) }
	path := func(r row) string { return r["http"].(row)["path"].(string) }
	t := table{config: c, id: "decoded/search", title: "Search in 150,000 maps", columns: raceColumns}
	for _, w := range []struct {
		word, field string
		get         func(row) string
	}{{"timeout", "message", message}, {"dbqry", "message", message}, {"ordrs", "http.path", path}} {
		for _, extracted := range []bool{false, true} {
			name, target := fmt.Sprintf("`%s` in %s", w.word, w.field), 2.0
			if extracted {
				name, target = name+", the peer on a ready []string", 0
			}
			t.race(name, func() race {
				rows := load()
				texts := make([]string, len(rows))
				for i, r := range rows {
					texts[i] = w.get(r)
				}
				found := func(rows []row) (ids []string) {
					for _, r := range rows {
						ids = append(ids, r["trace_id"].(string))
					}
					slices.Sort(ids)
					return ids
				}
				ours := inProcess("winnow", func() []row { return must(winnow.From(rows).Search(w.word, w.field).Rows(context.Background())) }, found)
				peer := inProcess("sahilm/fuzzy", func() fuzzy.Matches {
					if extracted {
						return fuzzy.Find(w.word, texts)
					}
					return fuzzy.FindFrom(w.word, fieldOf{rows, w.get})
				}, func(matches fuzzy.Matches) []string {
					matched := make([]row, len(matches))
					for i, m := range matches {
						matched[i] = rows[m.Index]
					}
					return found(matched)
				})
				return race{winnow: ours, peers: []contender{peer}, target: target}
			})
		}
	}
}
