package arena

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

func TestReleaseKeepsWhatCameBefore(t *testing.T) {
	var s Arena
	kept, level := s.Keep([]semantics.Value{semantics.BorrowedString(s.Unescape(`\u0061`))}), s.Level()
	for range 2 {
		s.Keep([]semantics.Value{semantics.BorrowedString(s.Unescape("b"))})
		s.Release(level)
	}
	assert.Equal(t, level, s.Level())
	assert.Equal(t, "a", kept[0].Str())
}

func TestUnescapingIsNotMisledByTheTextBefore(t *testing.T) {
	long := strings.Repeat(`a\n`, 50)
	texts := []string{`\t`, long, long + "b", long + "c"}
	var s Arena
	for _, before := range texts {
		for _, after := range texts {
			assert.Equal(t, jsontext.Unescape(before), s.Unescape(before))
			clear(s.Text)
			s.Release(Level{})
			assert.Equal(t, jsontext.Unescape(after), s.Unescape(after))
		}
	}
}
