package field

import (
	"testing"

	"github.com/stretchr/testify/assert"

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
