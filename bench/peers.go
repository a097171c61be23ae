package main

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/winnow/winnow/bench/data"
)

// A peerKind is the peers that take one kind of input in the wide table.
type peerKind int

const (
	onDecoded peerKind = iota
	onText
	onFile
)

// peerKind has DuckDB stand for both kinds of raw input when there is enough of it to pay for a process.
func (s wideSet) peerKind(i iface) peerKind {
	if s.large && i.peers == onFile {
		return onText
	}
	return i.peers
}

func (s wideSet) peers(kind peerKind, f feature) (peers []contender) {
	switch {
	case kind == onDecoded:
		rows := s.anys()
		return f.libraries("", func() []any { return rows })
	case kind == onFile:
		return f.job(s.users()).jqLike(s.file())
	case s.large && f.sql != nil:
		return f.job(s.users()).duckDB(s.file())
	}
	lines := s.lines()
	if !s.large {
		peers = f.libraries("Unmarshal and ", func() []any { return unmarshaled[any](lines) })
	}
	if f.test != nil {
		peers = append(peers, f.agree.contender("fastjson", f.byHand(lines)))
	}
	return peers
}

func (f feature) job(usersFile string) job {
	j := job{agree: f.agree}
	if f.jq != "" {
		j.jq = "[inputs] | " + f.jq + " | .[]"
	}
	tables := strings.NewReplacer("FROM text", "FROM "+wholeRows, "FROM t", "FROM "+typed(wideColumns), "USERS", usersSQL(usersFile))
	for _, sql := range f.sql {
		j.sql = append(j.sql, tables.Replace(sql))
	}
	return j
}

func (f feature) libraries(prefix string, rows func() []any) (peers []contender) {
	libraries := compiled(f.expr, f.jq)
	if f.library != nil {
		libraries = append(libraries, *f.library)
	}
	for _, l := range libraries {
		peers = append(peers, f.agree.contender(prefix+l.name, func(w io.Writer) any {
			found := l.run(rows())
			if f.ending != asText {
				return found
			}
			encoder := json.NewEncoder(w)
			for _, r := range found.([]any) {
				check(encoder.Encode(r))
			}
			return nil
		}))
	}
	return peers
}

// byHand tests each line with fastjson, and decodes only those that pass and are asked for.
func (f feature) byHand(lines [][]byte) work {
	var parser fastjson.Parser
	var found [][]byte
	return func(w io.Writer) any {
		found = found[:0]
		for _, line := range lines {
			if f.test(must(parser.ParseBytes(line))) {
				found = append(found, line)
			}
		}
		switch f.ending {
		case asMaps:
			return unmarshaled[row](found)
		case asStructs:
			return unmarshaled[data.WideRow](found)
		case asText:
			for _, line := range found {
				must(w.Write(line))
			}
			return nil
		default:
			return len(found)
		}
	}
}
