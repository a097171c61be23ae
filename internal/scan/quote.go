package scan

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

const quotedRunes = 60

// QuoteLine quotes the start of the first line of text. Backquotes, where they will do, leave JSON readable.
func QuoteLine(text string) string {
	line, _, _ := strings.Cut(text[:min(len(text), utf8.UTFMax*(quotedRunes+1))], "\n")
	line = strings.TrimSuffix(line, "\r")
	if utf8.RuneCountInString(line) > quotedRunes {
		return fmt.Sprintf("%#.*q...", quotedRunes, line)
	}
	return fmt.Sprintf("%#q", line)
}
