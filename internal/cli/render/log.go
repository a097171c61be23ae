package render

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/semantics"
)

const (
	levelWidth = len("ERROR")
	// logIndent begins every line of a row but its first, so that no text can pass for a row.
	logIndent = 4
	// longestPrefix is the longest path whose object is spread out. Each member repeats it.
	longestPrefix = 100
)

// logView is a line for each row: its time, level and message, and then the other fields. Stack traces go below.
type logView struct {
	painter
	zone         *time.Location
	levels       levels
	hasEntryTime bool

	// Of the row at hand.
	fields    []logField
	names     []byte // of the nested fields
	scratch   []byte
	separator string // to write before the next part of the line

	_ mem.Padding
}

type logField struct {
	name  string
	value cell // "" once it has been written
}

func (*logView) end() error { return nil }

func (l *logView) add(lines string) error {
	for row, at := range rowsOf(lines) {
		l.margin(at)
		l.fields, l.names, l.separator = l.fields[:0], l.names[:0], ""
		l.gather("", row)
		l.row()
	}
	return nil
}

// gather lists the fields of an object, with dots in the names of nested ones.
func (l *logView) gather(prefix, object string) {
	const deepest = 8 // each level reads the text again
	for name, value := range jsontext.Members(object) {
		if prefix != "" {
			start := len(l.names)
			l.names = append(append(append(l.names, prefix...), '.'), name...)
			name = jsontext.AsString(l.names[start:])
		}
		hasMembers := value[0] == '{' && value[jsontext.SkipSpace(value, 1)] != '}'
		if hasMembers && name != "" && len(name) <= longestPrefix && strings.Count(name, ".") < deepest {
			l.gather(name, value)
		} else {
			l.fields = append(l.fields, logField{name, cell(value)})
		}
	}
}

// The usual names, the best first.
var (
	timeNames    = []string{"time", "ts", "@timestamp", "timestamp", "eventTime", "time_iso8601", "time_local", "$time"}
	levelNames   = []string{"level", "log.level", "severity", "lvl", "levelname"}
	messageNames = []string{"msg", "message", "$text"}
)

// take removes the field with the best of some names, and returns its value. Of duplicate keys, the last counts.
func (l *logView) take(names []string, fits func(cell) bool) (value cell) {
	for _, name := range names {
		for i := len(l.fields) - 1; i >= 0; i-- {
			if f := &l.fields[i]; f.name == name && fits(f.value) {
				value, f.value = f.value, ""
				return value
			}
		}
	}
	return ""
}

func isStringOrNumber(c cell) bool { return c.isString() || c.isNumber() }

func (l *logView) row() {
	l.time()
	if value := l.take(levelNames, isStringOrNumber); value != "" {
		shown := l.levels.of(value)
		l.write(l.separator)
		l.paint(shown.color, shown.label)
		l.separator = "      "[min(len(shown.label), levelWidth):]
	}
	message := strings.TrimRight(l.text(l.take(messageNames, cell.isString)), "\r\n")
	first, rest, _ := strings.Cut(message, "\n")
	if first != "" {
		l.write(l.separator)
		l.line(first)
		l.separator = "  "
	}
	below := l.fields[:0]
	for _, f := range l.fields {
		if goesBelow(f) {
			below = append(below, f)
		} else if f.value != "" {
			l.pair(f)
		}
	}
	l.char('\n')
	l.indented(rest, logIndent)
	for _, f := range below {
		l.block(f)
	}
}

// time writes a string as it is if it names no instant. Such a number stays among the fields.
func (l *logView) time() {
	var t time.Time
	var isInstant bool
	value := l.take(timeNames, func(c cell) bool {
		t, isInstant = InstantOrEpoch(semantics.Raw(string(c)))
		return isInstant || c.isString()
	})
	if l.hasEntryTime {
		l.take(timeNames[len(timeNames)-1:], cell.isString)
	}
	switch {
	case value == "":
		return
	case isInstant:
		l.scratch = appendLogTime(l.scratch[:0], In(t, l.zone))
		l.paint(faintColor, jsontext.AsString(l.scratch))
	default:
		l.paint(faintColor, Printable(value.text()))
	}
	l.separator = " "
}

// appendLogTime writes RFC 3339 to the millisecond. Package time is several times as fast for that layout as for one with a fraction.
func appendLogTime(dst []byte, t time.Time) []byte {
	start := len(dst)
	dst = t.AppendFormat(dst, time.RFC3339)
	endOfClock := start + bytes.IndexByte(dst[start:], 'T') + len("T15:04:05")
	ms := t.Nanosecond() / int(time.Millisecond)
	return slices.Insert(dst, endOfClock, '.', byte('0'+ms/100), byte('0'+ms/10%10), byte('0'+ms%10))
}

// text returns that of a string, valid until the next call.
func (l *logView) text(value cell) string {
	if value == "" {
		return ""
	}
	text := string(value[1 : len(value)-1])
	if !jsontext.IsEscaped(text) {
		return text
	}
	l.scratch = jsontext.AppendUnescaped(l.scratch[:0], text)
	return jsontext.AsString(l.scratch)
}

func (l *logView) line(text string) { l.write(printableBut(strings.TrimSuffix(text, "\r"), "\t")) }

func (l *logView) indented(text string, indent int) {
	for line := range strings.Lines(text) {
		l.pad(indent)
		l.line(strings.TrimSuffix(line, "\n"))
		l.char('\n')
	}
}

func (l *logView) pair(f logField) {
	l.write(l.separator)
	l.separator = " "
	l.name(f.name)
	l.char('=')
	switch text := string(f.value); {
	case !f.value.isString():
		l.write(Printable(f.value.text()))
	case isBare(text[1:len(text)-1]) && !looksLikeJSON(text[1:len(text)-1]):
		l.write(text[1 : len(text)-1])
	default:
		l.write(Printable(text))
	}
}

func (l *logView) name(name string) {
	if !isBare(name) {
		name = Printable(string(jsontext.AppendQuoted(nil, name)))
	}
	l.paint(scalarColor, name)
}

// isBare reports whether a text is one word of ASCII, which needs no quotes.
func isBare(text string) bool {
	for i := range len(text) {
		if c := text[i]; c-'!' > '~'-'!' || c == '"' || c == '=' || c == '\\' {
			return false
		}
	}
	return text != ""
}

// looksLikeJSON reports whether a string without its quotes would pass for another kind, which a query tells apart.
func looksLikeJSON(text string) bool {
	return text == "true" || text == "false" || text == "null" || text[0] == '[' || text[0] == '{' || jsontext.IsNumeral(text)
}

// goesBelow holds of a string of several lines, and of a stack that is an array of frames, as zerolog's is.
func goesBelow(f logField) bool {
	value := string(f.value)
	if f.value.isString() {
		return strings.Contains(value, `\n`) && hasLineBreak(value)
	}
	switch f.name[strings.LastIndexByte(f.name, '.')+1:] {
	case "stack", "stacktrace", "stack_trace", "backtrace":
		return value != "" && value[0] == '[' && value[jsontext.SkipSpace(value, 1)] != ']'
	}
	return false
}

// hasLineBreak reports whether a JSON string has a line feed before its end.
func hasLineBreak(quoted string) bool {
	for i := 0; i < len(quoted)-len(`\n"`); i++ {
		if quoted[i] == '\\' {
			i++
			if quoted[i] == 'n' {
				return true
			}
		}
	}
	return false
}

func (l *logView) block(f logField) {
	l.pad(logIndent)
	l.name(f.name)
	l.write(":\n")
	if f.value.isString() {
		l.indented(l.text(f.value), logIndent+2)
		return
	}
	for frame := range jsontext.Elements(string(f.value)) {
		if frame[0] != '{' {
			l.indented(cell(frame).text(), logIndent+2)
			continue
		}
		l.pad(logIndent + 2)
		l.separator = ""
		for name, value := range jsontext.Members(frame) {
			l.pair(logField{name, cell(value)})
		}
		l.char('\n')
	}
}
