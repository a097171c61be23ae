package conformance_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
)

// A logStyle is one way to write valid rows.
type logStyle struct {
	indent string // of every line
	step   string // for each level of a row that spans lines
	inline bool   // in such a row, each element of an array has one line
	spaced bool
	prefix string
	crlf   bool

	holder     string // "", "arrays" or "envelopes", on a line each; or one "array" or "envelope" with an element on each line
	skipPrefix bool
}

func (s logStyle) options() (options []winnow.InputOption) {
	if s.skipPrefix {
		options = append(options, winnow.SkipPrefix())
	}
	if strings.HasPrefix(s.holder, "envelope") {
		options = append(options, winnow.At("rows"))
	}
	return options
}

// A damagedLog knows where each of its bytes came from.
type damagedLog struct {
	sample.Gen
	logStyle
	entries []logEntry
	text    []byte
	owners  []int // for each byte, its entry, or -1
	serial  int
}

// A logEntry is the whole lines that some rows lie on.
type logEntry struct {
	rows []string // compact
	text string
}

func newDamagedLog(g sample.Gen) *damagedLog {
	l := &damagedLog{Gen: g}
	l.logStyle = sample.Pick(l.Gen,
		logStyle{}, logStyle{spaced: true}, logStyle{crlf: true}, logStyle{indent: " "}, logStyle{indent: "\t"}, logStyle{indent: "    "},
		logStyle{step: "  "}, logStyle{step: "\t", crlf: true}, logStyle{step: "  ", inline: true}, logStyle{indent: " ", step: "   "},
		logStyle{skipPrefix: true}, logStyle{skipPrefix: true, step: "  "},
		logStyle{skipPrefix: true, prefix: "web-1  | "}, logStyle{skipPrefix: true, prefix: "[pod/web] ", spaced: true},
		logStyle{skipPrefix: true, prefix: "2026-03-01T08:00:00Z stdout F "},
		logStyle{holder: "arrays"}, logStyle{holder: "envelopes"},
		logStyle{holder: "array"}, logStyle{holder: "array", indent: "  "}, logStyle{holder: "array", indent: "  ", step: "  "},
		logStyle{holder: "envelope", indent: "    ", step: "  "},
	)
	first, last := map[string]string{"array": "[\n", "envelope": "{\n  \"rows\": [\n"}[l.holder], map[string]string{"array": "]\n", "envelope": "  ]\n}\n"}[l.holder]
	l.insert(0, first, -1)
	count := 3 + l.Rand.IntN(12)
	for i := range count {
		entry := l.newEntry(l.logStyle, first != "" && i < count-1)
		l.insert(len(l.text), l.entries[entry].text, entry)
	}
	l.insert(len(l.text), last, -1)
	// From the end, so that the places hold. Two whole entries lie between any two that are damaged.
	for i := count - 1 - l.Rand.IntN(3); i >= 0; i -= 4 + l.Rand.IntN(3) {
		l.damage(i, count)
	}
	return l
}

func (l *damagedLog) insert(at int, text string, owner int) {
	l.text = slices.Insert(l.text, at, []byte(text)...)
	l.owners = slices.Insert(l.owners, at, slices.Repeat([]int{owner}, len(text))...)
}

func (l *damagedLog) remove(from, to int) {
	l.text, l.owners = slices.Delete(l.text, from, to), slices.Delete(l.owners, from, to)
}

// object has a number of its own, and objects inside that look just like rows.
func (l *damagedLog) object(depth int) string {
	l.serial++
	members := []string{fmt.Sprintf(`"n":%d`, 1000+l.serial)}
	for i := range l.Rand.IntN(4) {
		value := sample.Pick(l.Gen, `true`, `-1.5`, `{}`, `[]`, `[1,2]`, `"a b"`, `"}],"`, `"{\"n\":1}"`, `"x,"`, `"["`)
		switch kind := l.Rand.IntN(3); {
		case depth > 0 && kind == 0:
			value = l.object(depth - 1)
		case depth > 0 && kind == 1:
			value = "[" + l.object(depth-1) + strings.Repeat(","+l.object(depth-1), l.Rand.IntN(2)) + "]"
		}
		members = append(members, fmt.Sprintf(`"k%d":%s`, i, value))
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (l *damagedLog) newEntry(s logStyle, hasComma bool) int {
	rows := []string{l.object(2)}
	text := rows[0]
	if s.holder == "arrays" || s.holder == "envelopes" {
		rows = append(rows, l.object(2))
		text = fmt.Sprintf(map[string]string{"arrays": "[%s,%s]", "envelopes": `{"rows":[%s,%s],"more":{"n":1}}`}[s.holder], rows[0], rows[1])
	}
	var spread bytes.Buffer
	switch {
	case s.spaced:
		_ = json.Indent(&spread, []byte(text), "", "") // the text is valid
		text = strings.ReplaceAll(spread.String(), "\n", " ")
	case s.step != "":
		_ = json.Indent(&spread, []byte(text), s.indent, s.step)
		text = spread.String()
	}
	if s.inline {
		deep := "\n" + s.indent + strings.Repeat(s.step, 2)
		text = strings.NewReplacer(deep+s.step, " ", deep+"}", " }").Replace(text)
	}
	if hasComma {
		text += ","
	}
	text = s.prefix + s.indent + text + "\n"
	if s.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	l.entries = append(l.entries, logEntry{rows, text})
	return len(l.entries) - 1
}

// placeIn picks a byte of an entry, often one at which an object or a line begins or ends.
func (l *damagedLog) placeIn(entry int) int {
	start, text := slices.Index(l.owners, entry), l.entries[entry].text
	for wanted := sample.Pick(l.Gen, "", "", "{[", "\n", ",]}"); ; {
		at := l.Rand.IntN(len(text))
		if wanted == "" || strings.IndexByte(wanted, text[at]) >= 0 {
			return start + min(at+l.Rand.IntN(2), len(text)-1)
		}
	}
}

func (l *damagedLog) lineStart(at int) int { return bytes.LastIndexByte(l.text[:at], '\n') + 1 }

// foreignLines adds what another writer might: text, or rows where the log's own would be read.
func (l *damagedLog) foreignLines(at int) {
	for range 1 + l.Rand.IntN(2) {
		if l.holder != "" || l.Rand.IntN(3) == 0 {
			l.insert(at, l.prefix+sample.Pick(l.Gen, "panic: oops\n", "\tat main.go:12\n", "[INFO] up\n", "waiting,\n", "\n"), -1)
			continue
		}
		entry := l.newEntry(logStyle{prefix: l.prefix, indent: sample.Pick(l.Gen, "", l.indent)}, false)
		l.insert(at, l.entries[entry].text, entry)
	}
}

func (l *damagedLog) damage(entry, count int) {
	at, end := l.placeIn(entry), slices.Index(l.owners, entry)+len(l.entries[entry].text)
	isOneValue := l.holder == "array" || l.holder == "envelope"
	switch kind := l.Rand.IntN(8); {
	case kind == 0 && entry == count-1: // the input stops
		l.remove(at, len(l.text))
	case kind == 0 && entry < 3 && !isOneValue: // the input starts late
		l.remove(0, at)
	case kind <= 1: // a row is cut
		l.remove(at, end-1)
	case kind == 2 && !isOneValue: // a row loses its start, and its line keeps any prefix
		start := slices.Index(l.owners, entry) + len(l.prefix)
		l.remove(min(start, at), at)
	case kind == 3 && entry+1 < count && !isOneValue: // two rows are spliced
		l.remove(at, l.placeIn(entry+1))
	case kind == 4 && !isOneValue: // a line is split, as by a container runtime
		l.insert(at, "\n"+l.prefix, -1)
		if l.Rand.IntN(2) == 0 {
			l.foreignLines(at + 1)
		}
	case kind == 5: // a crash leaves zeros
		l.remove(at, end)
		l.insert(at, "\x00\x00\x00\n", -1)
	default:
		l.foreignLines(l.lineStart(at))
	}
}

// untouched returns the rows, in order, whose lines stand as they were written.
func (l *damagedLog) untouched() (rows []string) {
	hasIndented := false
	for at, owner := range l.owners {
		if owner < 0 || at != l.lineStart(at) {
			continue
		}
		entry := l.entries[owner]
		span := l.owners[at:min(at+len(entry.text), len(l.owners))]
		// Until an indented row has been seen, one with damage beside it looks nested, unless the next lines up with it.
		after := l.text[at+len(span):]
		isBesideDamage := at > 0 || bytes.IndexAny(bytes.TrimSpace(after), ",]}") == 0
		if l.indent != "" && l.holder == "" && !hasIndented && isBesideDamage && !bytes.HasPrefix(after, []byte(l.indent+"{")) {
			continue
		}
		if len(span) == len(entry.text) && !slices.ContainsFunc(span, func(o int) bool { return o != owner }) {
			rows = append(rows, entry.rows...)
			hasIndented = hasIndented || strings.HasPrefix(entry.text, l.indent)
		}
	}
	return rows
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), "") }

// standsAsARow reports whether the text has an object where nothing beside it shows that it is no row:
// it has its lines to itself, but for a prefix or the rest of an array, and they are indented as rows are.
func (l *damagedLog) standsAsARow(object string) bool {
	var tight []byte
	var places []int
	for at, c := range l.text {
		if !unicode.IsSpace(rune(c)) {
			tight, places = append(tight, c), append(places, at)
		}
	}
	for from := 0; ; from++ {
		i := bytes.Index(tight[from:], []byte(object))
		if i < 0 {
			return false
		}
		from += i
		start, end := places[from], places[from+len(object)-1]+1
		before := strings.TrimPrefix(string(l.text[l.lineStart(start):start]), l.prefix)
		after, _, _ := strings.Cut(string(l.text[end:]), "\n")
		after = strings.Trim(after, "\x00 \r")
		isAlone := (before == "" || before == l.indent || l.skipPrefix && !strings.ContainsAny(before, `"[`)) && (after == "" || after == "," || after == "]")
		isInArray := strings.HasPrefix(strings.TrimSpace(before), "[") || strings.HasPrefix(before, `{"rows":[`)
		if isAlone || isInArray && (l.holder != "" || strings.HasPrefix(l.prefix, "[") || !strings.Contains(after, "]")) {
			return true
		}
	}
}

// verdict holds the rows that came out to the two laws.
func (l *damagedLog) verdict(lines string) string {
	whole := map[string]int{}
	for _, entry := range l.entries {
		for _, row := range entry.rows {
			whole[squeezed(row)] = 1
		}
	}
	missing := l.untouched()
	for line := range strings.Lines(lines) {
		row := squeezed(line)
		// A row is inside another if the text around it happens to be valid.
		for len(missing) > 0 && strings.Contains(row, squeezed(missing[0])) {
			missing = missing[1:]
		}
		if whole[row]--; whole[row] != 0 && !l.standsAsARow(row) {
			return "this came out as a row: " + row
		}
	}
	if len(missing) > 0 {
		return "this row is untouched, and did not come out: " + missing[0]
	}
	return ""
}

func TestPropertyDamageCostsOnlyItsRowsAndInventsNone(t *testing.T) {
	trial.ForAll(t, 3000, func(g sample.Gen) error {
		l := newDamagedLog(g)
		alone := trial.Written(winnow.FromBytes(l.text, l.options()...).Workers(1))
		several := trial.Written(trial.InBatchesOf(winnow.FromJSON(bytes.NewReader(l.text), l.options()...).Workers(3), 1+g.Rand.IntN(200)))
		problem := l.verdict(alone.Lines)
		if several != alone {
			problem = fmt.Sprintf("one worker gives %+v, and several %+v", alone, several)
		}
		if problem != "" {
			return fmt.Errorf("%s\n%+v\n%s", problem, l.logStyle, l.text)
		}
		return nil
	})
}
