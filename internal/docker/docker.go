// Package docker reads a line of the logs that Docker's json-file driver writes.
package docker

import (
	"strings"

	"github.com/winnow/winnow/internal/cri"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/scan"
)

// A Parser is a Scanner of the keys that Docker writes.
type Parser struct {
	scan.Scanner
	log, stream, time *jsontext.Keys
}

// NewParser returns a Parser that holds lines to the options.
func NewParser(options scan.Options) *Parser {
	keys := new(jsontext.Keys)
	options.MaxDepth = jsontext.MaxDepth // the option is for what the program wrote
	return &Parser{scan.NewScanner(options, keys), keys.Add("log"), keys.Add("stream"), keys.Add("time")}
}

// Parse appends the entry's text to buffer. Docker ends only the last piece of a line with a line break.
func (p *Parser) Parse(line string, buffer *[]byte) (e cri.Entry, ok bool) {
	object, problem := p.One(line)
	if problem != nil || p.Offsets().Repeated {
		return e, false
	}
	log, hasLog := p.inside(object, p.log)
	e.Stream, _ = p.inside(object, p.stream)
	e.Time, ok = p.inside(object, p.time)
	start := len(*buffer)
	*buffer = appendUnescaped(*buffer, log)
	text, isWhole := strings.CutSuffix(jsontext.AsString((*buffer)[start:]), "\n")
	e.Text, e.IsPartial = text, !isWhole
	return e, ok && hasLog
}

// inside returns what stands between the quotes of the string at a key.
func (p *Parser) inside(object string, key *jsontext.Keys) (string, bool) {
	start, end := p.Offsets().Bounds[key.Start()], p.Offsets().Bounds[key.End()]
	if start == 0 || object[start] != '"' {
		return "", false
	}
	return object[start+1 : end-1], true
}
