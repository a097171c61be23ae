package field

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

func TestReleaseKeepsWhatCameBefore(t *testing.T) {
	var s Scratch
	kept, level := s.Keep([]semantics.Value{semantics.BorrowedString(s.unescape(`\u0061`))}), s.Level()
	for range 2 {
		s.Keep([]semantics.Value{semantics.BorrowedString(s.unescape("b"))})
		s.Release(level)
	}
	assert.Equal(t, level, s.Level())
	assert.Equal(t, "a", kept[0].Str())
}

func TestUnescapingIsNotMisledByTheTextBefore(t *testing.T) {
	long := strings.Repeat(`a\n`, 50)
	texts := []string{`\t`, long, long + "b", long + "c"}
	var s Scratch
	for _, before := range texts {
		for _, after := range texts {
			assert.Equal(t, jsontext.Unescape(before), s.unescape(before))
			clear(s.bytes)
			s.Release(Level{})
			assert.Equal(t, jsontext.Unescape(after), s.unescape(after))
		}
	}
}
