package input

import (
	"strings"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/cri"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/logfmt"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/semantics"
)

// The functions here make a row of one line, whose origin and marks have been set.

func appendTextMember(dst []byte, line string) []byte {
	return jsontext.AppendQuoted(append(dst, `"`+field.TextKey+`":`...), strings.TrimRight(line, " \t"))
}

// sendText sends plain text.
func (w *rawWorker) sendText(line string) error {
	if !w.feed.format.Lenient && !utf8.ValidString(line) {
		return w.refuse("", &scan.Problem{Cause: "the text is not valid UTF-8", Fix: "use the Lenient option"})
	}
	if problem := hiddenLine(line); problem != nil {
		return w.refuse("", problem)
	}
	r, start := w.Row, len(w.Row.Arena.Text)
	r.Arena.Text = append(appendTextMember(append(r.Arena.Text, '{'), line), '}')
	r.Set(row.Item{Value: semantics.Raw(jsontext.AsString(r.Arena.Text[start:])), Marks: r.Marks, Origin: r.Origin})
	w.rows++
	return w.Send()
}

// hiddenLine returns a problem if a row begins after a carriage return, and would pass for text. A progress bar has those too, but no row.
func hiddenLine(line string) *scan.Problem {
	_, rest, _ := strings.Cut(line, "\r")
	if rest == "" {
		return nil
	}
	for part := range strings.SplitSeq(rest, "\r") {
		if _, isCRI := cri.Parse(part); isCRI || strings.HasPrefix(part, `{"`) {
			return &scan.Problem{Cause: "a row begins after a carriage return", Fix: "end each line with LF or CRLF"}
		}
	}
	return nil
}

// refuse reports a line as bad, unless such lines are kept. With no line, the problem is one that keeping does not solve.
func (w *rawWorker) refuse(line string, problem *scan.Problem) error {
	switch {
	case line == "" || problem.IsLimit:
	case w.feed.format.KeepText:
		return w.sendText(line)
	case w.feed.format.QuoteLines:
		problem.Cause += ": " + scan.QuoteLine(line)
	}
	w.rows++
	return w.Settle(row.BadText(problem))
}

// findObject returns where a line begins to be JSON, or -1. An indented object may lie inside one that spans lines.
func (w *rawWorker) findObject(line string) int {
	if strings.HasPrefix(line, `{"`) || line == "{}" {
		return 0
	}
	if strings.HasPrefix(line, "{") && strings.HasPrefix(line[jsontext.SkipSpace(line, 1):], `"`) {
		return 0
	}
	if w.feed.format.SkipPrefix {
		return scan.ObjectAfterPrefix(line)
	}
	return -1
}

// sendObject sends the JSON with which a line ends.
func (w *rawWorker) sendObject(line string, at int) error {
	w.markPrefix(line[:at])
	return w.sendScanned(line[at:], line)
}

func (w *rawWorker) sendScanned(object, line string) error {
	object, problem := w.splitter.One(object)
	if problem != nil {
		return w.refuse(line, problem)
	}
	marks := w.Row.Marks
	w.Row.SetRaw(object, w.splitter.Offsets())
	w.Row.Marks = marks
	w.rows++
	return w.Send()
}

// sendLogfmt keeps the whole line beside its pairs if it also has other words, so that none is lost.
func (w *rawWorker) sendLogfmt(line string) error {
	prefix, pairs := "", line
	if w.feed.format.SkipPrefix {
		prefix, pairs = logfmt.CutPrefix(line)
	}
	if at := w.findObject(line); at >= 0 && (at <= len(prefix) || !strings.Contains(line[:at], "=")) {
		return w.sendObject(line, at)
	}
	w.markPrefix(prefix)
	a := &w.Row.Arena
	text, hasWords, err := logfmt.AppendMembers(append(a.Text, '{'), pairs, &w.lines.scratch)
	if err != nil {
		return w.refuse(line, &scan.Problem{Cause: "the line is not logfmt, since " + err.Error()})
	}
	if hasWords {
		text = appendTextMember(append(text, ','), line)
	}
	start := len(a.Text)
	a.Text = append(text, '}')
	return w.sendScanned(jsontext.AsString(a.Text[start:]), line)
}

// markPrefix gives the row what stood before it, if the query reads that.
func (w *rawWorker) markPrefix(prefix string) {
	if prefix != "" && w.Run.ReadsPrefix {
		w.setPrefix(prefix)
	}
}

// setPrefix lets consecutive rows with one prefix share their marks.
func (w *rawWorker) setPrefix(prefix string) {
	switch prefix = strings.TrimSpace(prefix); {
	case w.Row.Marks != nil:
		w.Row.Marks.Prefix = strings.Clone(prefix)
	default:
		if w.prefixed == nil || w.prefixed.Prefix != prefix {
			w.prefixed = &row.Marks{Prefix: strings.Clone(prefix)}
		}
		w.Row.Marks = w.prefixed
	}
}
