package syntax

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLeadingWord(t *testing.T) {
	for text, want := range map[string]string{
		"a_b-c@$1.d": "a_b-c@$1", "größe>1": "größe", "नाम ": "नाम", "a[0]": "a", "a`": "a", "a—b": "a", "\xff": "", " a": "",
	} {
		assert.Equal(t, want, LeadingWord(text))
		assert.False(t, IsWord(text))
		assert.Equal(t, want != "", IsWord(want))
	}
}

func TestKeywordsAreWholeWordsInAnyCase(t *testing.T) {
	c := NewCursor(" SORT sorted\tlen ( )")
	assert.False(t, c.Call("sort"), "no parenthesis follows")
	assert.True(t, c.Keyword("sort"))
	assert.False(t, c.Keyword("sort"))
	assert.Equal(t, "sorted", c.Word())
	assert.True(t, c.Call("len"))
	assert.False(t, c.Adjacent(")"), "a space comes first")
	c.Expect(")")
	assert.NoError(t, c.Finish("the end"))
}

func TestTheFirstFailureSticks(t *testing.T) {
	c := NewCursor("a b")
	c.Word()
	c.Expect(",")
	c.Expect(";")
	c.FailAt(0, "later")
	assert.True(t, c.AtEnd())
	assert.Equal(t, &Error{Text: "a b", Offset: 2, Message: `expected ",", found "b"`}, c.Finish("the end"))
}

func TestLimits(t *testing.T) {
	assert.Nil(t, NewCursor(strings.Repeat(" ", 1<<20)).Err)
	assert.NotNil(t, NewCursor(strings.Repeat(" ", 1<<20+1)).Err)
	var c Cursor
	for range 128 {
		c.Nest()
	}
	c.Unnest()
	c.Nest()
	assert.Nil(t, c.Err)
	c.Nest()
	assert.NotNil(t, c.Err)
}
