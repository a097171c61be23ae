package winnowbeam

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/winnow/winnow/internal/syntax"
)

// A BadRow is a row that the query could not read, and so left out of the result.
type BadRow struct {
	// Text is the row or, if it is not valid, its line. After a shuffle, it is the
	// row that came out of that. It is empty for a second invalid row on one line,
	// and for a row of a stats step that follows a limit or a stats with no keys.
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
