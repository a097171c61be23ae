package syntax

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An Error is a mistake at a place in the text of a query.
type Error struct {
	Text    string
	Offset  int // in bytes
	Message string
}

// Position returns the line and the column, in characters, counting from 1.
func (e *Error) Position() (line, column int) {
	before := e.Text[:e.Offset]
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
}

// Error gives the position and the message, then the text there over a caret.
func (e *Error) Error() string {
	const context = 60
	line, column := e.Position()
	where := fmt.Sprintf("column %d", column)
	if strings.Contains(e.Text, "\n") {
		where = fmt.Sprintf("line %d, %s", line, where)
	}
	before := []rune(e.Text[strings.LastIndexByte(e.Text[:e.Offset], '\n')+1 : e.Offset])
	if len(before) > context {
		before = append([]rune("..."), before[len(before)-context:]...)
	}
	after, _, _ := strings.Cut(e.Text[e.Offset:], "\n")
	return fmt.Sprintf("%s: %s\n  %s\n  %s^", where, e.Message,
		Printable(string(before)+Brief(after, context)), strings.Repeat(" ", len(before)))
}

// Brief cuts s short after n characters.
func Brief(s string, n int) string {
	for i := range s {
		n--
		if n < 0 {
			return s[:i] + "..."
		}
	}
	return s
}

// Printable keeps control sequences in a query away from the terminal.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case !unicode.IsGraphic(r):
			return utf8.RuneError
		}
		return r
	}, s)
}
