package winnowbeam

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/winnow/winnow/internal/syntax"
)

// A BadRow is a row that the query could not read, and so left out of the result.
type BadRow struct {
	// Text is the row or, if it is not valid JSON, its line: which only the first
	// such row of a line has. After a shuffle it is the row that came out of that,
	// and is empty for one made by a stats step that follows a limit or a global stats.
	Text []byte

	// File and Offset place the start of the line in the text that [Read] gave.
	// File is empty for any other input, and after a shuffle.
	File   string
	Offset int64
	Column int // in bytes, from 1; 0 after a shuffle

	Field string // that could not be read, if it was one
	Cause string // with the field, and the fix if one is known
}

// String gives the place, the cause and the start of the text, on one line.
func (b BadRow) String() string {
	message := b.Cause
	if b.File != "" {
		message = fmt.Sprintf("%s, byte %d: %s", b.File, b.Offset+int64(b.Column-1), message)
	}
	if len(b.Text) > 0 {
		message += ": " + syntax.Brief(string(b.Text), 200)
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, message)
}
