package syntax

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestWhichKeysArePlain(t *testing.T) {
	for _, key := range strings.Fields("a user-agent 5xx 1a now-a nowhere é $x") {
		assert.True(t, IsPlainKey(key), key)
	}
	for _, key := range strings.Fields("-a 5 1e5 5m 1h30m TRUE null now now-1h NaN 007 1_000 2026-03-01 2-a 5min 1KB a.b c#") {
		assert.False(t, IsPlainKey(key), key)
	}
}

func TestACommentDoesNotTouchAWord(t *testing.T) {
	for text, rest := range map[string]string{"a # x\n#y\n b": "b", "a #": "", "a#b": "#b", "é#b": "#b", "#a\nb c": "c"} {
		c := NewCursor(text)
		c.Word()
		c.Skip()
		assert.Equal(t, rest, c.Rest(), text)
	}
}

// If each part looked at the rest of the word, this would take many minutes.
func TestADurationOfVeryManyParts(t *testing.T) {
	c := NewCursor(strings.Repeat("1s", MaxLength/2))
	assert.Equal(t, MaxLength/2*time.Second, c.Duration())
}
