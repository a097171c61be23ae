package diagnose

import (
	"context"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/winnow/winnow"
)

// sampledLines is how many lines must have the look of a format.
const sampledLines = 20

// Format returns "CSV" or "YAML" if the head of an input looks like that and has no row, and else "".
func Format(head []byte, options ...winnow.InputOption) string {
	var lines []string
	var unindented []byte // YAML may hold JSON, but indents it
	for line := range strings.Lines(strings.TrimPrefix(string(head), "\uFEFF")) {
		if strings.TrimSpace(line) != "" && line[0] != '#' && len(lines) < sampledLines {
			lines = append(lines, line)
		}
		if line[0] != ' ' {
			unindented = append(unindented, line...)
		}
	}
	switch {
	case len(lines) < 2, HasRow(head, options), HasRow(unindented, append(slices.Clip(options), winnow.SkipPrefix())):
		return ""
	case isYAML(lines):
		return "YAML"
	case slices.ContainsFunc([]rune(",;\t"), func(separator rune) bool { return isCSV(lines, separator) }):
		return "CSV"
	}
	return ""
}

// HasRow reports whether some text has a row that is not bad.
func HasRow(text []byte, options []winnow.InputOption) bool {
	rows, _ := winnow.FromBytes(text, options...).SkipBadRows().Limit(1).Count(context.Background())
	return rows > 0
}

// isYAML tells keys from the labels of a plain log, as in "Error: failed", by their nesting and not repeating.
func isYAML(lines []string) bool {
	entry, keys := regexp.MustCompile(`^(?:---\s*$|-\s|\s|([\pL_"'][^\s:]*):(?:\s|$))`), map[string]bool{}
	for _, line := range lines {
		match := entry.FindStringSubmatch(line)
		switch {
		case match == nil || keys[match[1]]:
			return false
		case strings.HasPrefix(line, "---"):
			clear(keys)
		case match[1] != "":
			keys[match[1]] = true
		}
	}
	nesting := regexp.MustCompile(`(?m)\A(?:---\s*\n|- )[^\s:]+:\s|^[^\s:]+:\s*\n(?: *- | +[^\s:]+:\s)`)
	return nesting.MatchString(strings.Join(lines, ""))
}

// isCSV asks for a header of names that do not come again, since the lines of a plain log have commas too.
func isCSV(lines []string, separator rune) bool {
	text := strings.Join(lines, "")
	r := csv.NewReader(strings.NewReader(text))
	r.Comma = separator
	header, err := r.Read()
	name := regexp.MustCompile(`^(?:[\pL_@$][\pL\pN_.@$/-]*(?: [\pL\pN_.()%/-]+){0,2})?$`)
	if err != nil || len(header) < 2 || slices.ContainsFunc(header, func(cell string) bool { return !name.MatchString(cell) }) {
		return false
	}
	for records := 0; ; records++ {
		record, err := r.Read()
		if err != nil {
			isLast := errors.Is(err, io.EOF) || r.InputOffset() == int64(len(text)) // which may be cut short
			return isLast && records > 0
		}
		for i, cell := range record {
			if cell != "" && cell == header[i] {
				return false
			}
		}
	}
}
