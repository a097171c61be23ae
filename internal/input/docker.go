package input

import (
	"strings"

	"github.com/winnow/winnow/internal/cri"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/scan"
)

// A dockerScanner reads the lines of Docker's json-file driver.
type dockerScanner struct {
	scan.Scanner
	log, stream, time *jsontext.Keys
}

func newDockerScanner(options scan.Options) *dockerScanner {
	keys := new(jsontext.Keys)
	options.MaxDepth = jsontext.MaxDepth // the option is for what the program wrote
	return &dockerScanner{scan.NewScanner(options, keys), keys.Add("log"), keys.Add("stream"), keys.Add("time")}
}

// parse appends the entry's text to buffer. Docker ends only the last piece of a line with a line break.
func (d *dockerScanner) parse(line string, buffer *[]byte) (e cri.Entry, ok bool) {
	object, problem := d.One(line)
	if problem != nil || d.Offsets().Repeated {
		return e, false
	}
	log, hasLog := d.inside(object, d.log)
	e.Stream, _ = d.inside(object, d.stream)
	e.Time, ok = d.inside(object, d.time)
	start := len(*buffer)
	*buffer = jsontext.AppendUnescaped(*buffer, log)
	text, isWhole := strings.CutSuffix(jsontext.AsString((*buffer)[start:]), "\n")
	e.Text, e.IsPartial = text, !isWhole
	return e, ok && hasLog
}

// inside returns what stands between the quotes of the string at a key.
func (d *dockerScanner) inside(object string, key *jsontext.Keys) (string, bool) {
	start, end := d.Offsets().Bounds[key.Start()], d.Offsets().Bounds[key.End()]
	if start == 0 || object[start] != '"' {
		return "", false
	}
	return object[start+1 : end-1], true
}
