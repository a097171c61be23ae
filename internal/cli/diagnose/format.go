package diagnose

import (
	"context"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/winnow/winnow"
)

// judgedLines is how many lines must have the look of a format.
const judgedLines = 20

// Format returns "CSV" or "YAML" if the head of an input looks like that and has no row, and else "".
func Format(head []byte, options ...winnow.InputOption) string {
	if rows, _ := winnow.FromBytes(head, options...).SkipBadRows().Limit(1).Count(context.Background()); rows > 0 {
		return ""
	}
	var lines []string
	for line := range strings.Lines(strings.TrimPrefix(string(head), "\uFEFF")) {
		if strings.TrimSpace(line) != "" && line[0] != '#' && len(lines) < judgedLines {
			lines = append(lines, line)
		}
	}
	switch {
	case len(lines) < 2:
		return ""
	case isYAML(lines):
		return "YAML"
	case slices.ContainsFunc([]rune(",;\t"), func(separator rune) bool { return isCSV(lines, separator) }):
		return "CSV"
	}
	return ""
}

// isYAML tells keys from the levels of a plain log, as in "INFO: started", by their not repeating.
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
	return !unicode.IsSpace(rune(lines[0][0]))
}

// isCSV asks for a header, since a line of a plain log may have a comma in its time.
func isCSV(lines []string, separator rune) bool {
	r := csv.NewReader(strings.NewReader(strings.Join(lines, "")))
	r.Comma = separator
	header, err := r.Read()
	if err != nil || len(header) < 2 || strings.ContainsAny(lines[0][:1], "0123456789[{") {
		return false
	}
	for range min(len(lines)-1, 2) {
		if _, err := r.Read(); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
	return true
}
