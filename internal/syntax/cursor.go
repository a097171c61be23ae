// Package syntax reads and writes the tokens of the query language.
package syntax

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The limits on a query.
const (
	MaxLength = 1 << 20
	MaxDepth  = 128
)

// A Cursor moves through a query. Its first failure sticks: from then on it
// stands at the end of the text, so a parser winds down without checking each call.
type Cursor struct {
	Text string
	Pos  int
	Err  *Error

	// NoComments makes # an ordinary character, as it is in a field from Go code.
	NoComments bool

	depth int
}

// NewCursor returns a cursor at the start of text.
func NewCursor(text string) Cursor {
	c := Cursor{Text: text}
	if len(text) > MaxLength {
		c.FailAt(MaxLength, "the query is longer than %d bytes", MaxLength)
	}
	return c
}

// FailAt records a mistake, unless there already is one.
func (c *Cursor) FailAt(offset int, format string, args ...any) {
	if c.Err == nil {
		c.Err = &Error{Text: c.Text, Offset: offset, Message: fmt.Sprintf(format, args...)}
	}
	c.Pos = len(c.Text)
}

// Expected fails at the next token.
func (c *Cursor) Expected(what string) {
	if c.Err != nil {
		return
	}
	found := "the end"
	if at := c.Skip(); c.PeekWord() != "" {
		found = fmt.Sprintf("%q", Brief(c.PeekWord(), 40))
	} else if at < len(c.Text) {
		found = fmt.Sprintf("%.1q", c.Text[at:])
	}
	c.FailAt(c.Pos, "expected %s, found %s", what, found)
}

// Finish returns the first mistake, which may be that text is left over.
func (c *Cursor) Finish(expected string) error {
	if !c.AtEnd() {
		c.Expected(expected)
	}
	if c.Err != nil {
		return c.Err
	}
	return nil
}

// Nest enters a level of nesting, which Unnest leaves.
func (c *Cursor) Nest() {
	c.depth++
	if c.depth > MaxDepth {
		c.FailAt(c.Pos, "the query nests more than %d deep", MaxDepth)
	}
}

// Unnest leaves a level of nesting.
func (c *Cursor) Unnest() { c.depth-- }

// Skip passes white space and comments, and returns the position after them.
// A # that touches the word before it begins none, since "c#" was likely meant for a key.
func (c *Cursor) Skip() int {
	rest := strings.TrimLeftFunc(c.Rest(), unicode.IsSpace)
	for strings.HasPrefix(rest, "#") && !c.NoComments && !endsWithWord(c.Text[:len(c.Text)-len(rest)]) {
		_, rest, _ = strings.Cut(rest, "\n")
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
	}
	c.Pos = len(c.Text) - len(rest)
	return c.Pos
}

// IsSpaceAt reports whether there is white space at an offset.
func (c *Cursor) IsSpaceAt(offset int) bool {
	return 0 <= offset && offset < len(c.Text) && c.Text[offset] <= ' '
}

// Rest returns the text that has not been read.
func (c *Cursor) Rest() string { return c.Text[c.Pos:] }

// AtEnd reports whether only white space is left.
func (c *Cursor) AtEnd() bool { return c.Skip() == len(c.Text) }

// Peek returns the first byte of the next token, or 0 at the end.
func (c *Cursor) Peek() byte {
	if c.AtEnd() {
		return 0
	}
	return c.Text[c.Pos]
}

// Adjacent takes symbol if it comes next, with no space before it.
func (c *Cursor) Adjacent(symbol string) bool {
	if !strings.HasPrefix(c.Rest(), symbol) {
		return false
	}
	c.Pos += len(symbol)
	return true
}

// Symbol takes symbol if it is the next token.
func (c *Cursor) Symbol(symbol string) bool {
	c.Skip()
	return c.Adjacent(symbol)
}

// Expect takes symbol, or fails.
func (c *Cursor) Expect(symbol string) {
	if !c.Symbol(symbol) {
		c.Expected(`"` + symbol + `"`)
	}
}

// PeekWord returns the next token if it is a word.
func (c *Cursor) PeekWord() string {
	c.Skip()
	return LeadingWord(c.Rest())
}

// Word takes the next token if it is a word.
func (c *Cursor) Word() string {
	word := c.PeekWord()
	c.Pos += len(word)
	return word
}

// Keyword takes the next token if it is keyword, in any letter case.
func (c *Cursor) Keyword(keyword string) bool {
	c.Skip()
	rest := c.Rest()
	if len(rest) < len(keyword) || !strings.EqualFold(rest[:len(keyword)], keyword) || beginsWithWord(rest[len(keyword):]) {
		return false
	}
	c.Pos += len(keyword)
	return true
}

// Call takes the name of a function and its opening parenthesis, if they come next.
func (c *Cursor) Call(name string) bool {
	start := c.Pos
	if c.Keyword(name) && c.Symbol("(") {
		return true
	}
	c.Pos = start
	return false
}

// LeadingWord returns the letters, digits and _ - @ $ with which s begins.
func LeadingWord(s string) string {
	for i, r := range s {
		if !isInWord(r) {
			return s[:i]
		}
	}
	return s
}

func isInWord(r rune) bool {
	return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' || r == '_' || r == '-' || r == '@' || r == '$' ||
		r >= utf8.RuneSelf && unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}

// beginsWithWord reads one character, however long the word is.
func beginsWithWord(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return isInWord(r)
}

func endsWithWord(s string) bool {
	r, _ := utf8.DecodeLastRuneInString(s)
	return isInWord(r)
}

// IsWord reports whether s can be written without quotes.
func IsWord(s string) bool { return s != "" && LeadingWord(s) == s }
