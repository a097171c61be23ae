package syntax

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestErrorPointsWithACaret(t *testing.T) {
	long := strings.Repeat("x", 60)
	for _, c := range []struct{ reason, before, after, want string }{
		{"columns count characters", "é ", "b", "column 3: oops\n  é b\n    ^"},
		{"at the end", "a", "", "column 2: oops\n  a\n   ^"},
		{"only the line at fault", "a\n\t", "b\nc", "line 2, column 2: oops\n   b\n   ^"},
		{"no control characters", "", "\x1b[2J", "column 1: oops\n  \ufffd[2J\n  ^"},
		{"a long line is cut", "y" + long, long + "y", "column 62: oops\n  ..." + long + long + "...\n  " + strings.Repeat(" ", 63) + "^"},
	} {
		assert.EqualError(t, &Error{Text: c.before + c.after, Offset: len(c.before), Message: "oops"}, c.want, c.reason)
	}
}
