package syntax

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// AtString reports whether the next token is a string.
func (c *Cursor) AtString() bool { return c.Peek() == '"' || c.Peek() == '\'' }

// Quoted takes a string: 'raw', or "as in JSON", where \x80 to \xff also stand
// for bytes that are not UTF-8.
func (c *Cursor) Quoted() string {
	start := c.Skip()
	if c.Adjacent("'") {
		text, _, closed := strings.Cut(c.Rest(), "'")
		c.Pos += len(text) + 1
		if !closed {
			c.FailAt(start, "the string is not closed")
		}
		return text
	}
	if !c.Adjacent(`"`) {
		c.Expected("a string in quotes")
	}
	var text []byte
	for c.Err == nil {
		stop, _, problem := jsontext.ScanString(c.Text, c.Pos, false)
		text, c.Pos = jsontext.AppendUnescaped(text, c.Text[c.Pos:stop]), stop
		if problem == jsontext.OK {
			c.Pos++
			break
		}
		b, _, rest, err := strconv.UnquoteChar(c.Rest(), '"')
		switch {
		case err == nil && strings.HasPrefix(c.Rest(), `\x`) && b >= utf8.RuneSelf:
			text, c.Pos = append(text, byte(b)), len(c.Text)-len(rest)
		case problem == jsontext.Incomplete:
			c.FailAt(start, "the string is not closed")
		case problem == jsontext.BadEscape:
			c.FailAt(stop, "invalid escape; a string in single quotes has no escapes")
		default:
			c.FailAt(stop, "a string cannot hold byte 0x%02X unescaped", c.Text[stop])
		}
	}
	return string(text)
}

// Quote writes s so that Quoted reads it back, and a terminal shows it as text.
func Quote(s string) string {
	quoted := []byte{'"'}
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			quoted = fmt.Appendf(quoted, `\x%02x`, s[0])
		case r < ' ' || r == '"' || r == '\\':
			escaped := jsontext.AppendQuoted(nil, s[:1])
			quoted = append(quoted, escaped[1:len(escaped)-1]...)
		case !unicode.IsGraphic(r):
			for _, unit := range utf16.AppendRune(nil, r) {
				quoted = fmt.Appendf(quoted, `\u%04x`, unit)
			}
		default:
			quoted = append(quoted, s[:size]...)
		}
		s = s[size:]
	}
	return string(append(quoted, '"'))
}

// AtNumber reports whether the next token begins like a number.
func (c *Cursor) AtNumber() bool { return c.Peek() == '-' || c.Peek()-'0' <= 9 }

// Number takes a JSON numeral.
func (c *Cursor) Number() semantics.Value {
	start := c.Skip()
	if !c.AtNumber() {
		c.Expected("a number")
		return semantics.Int(0)
	}
	rest := strings.TrimLeft(c.Rest(), "0123456789-.eE")
	if last := c.Text[len(c.Text)-len(rest)-1]; last|0x20 == 'e' { // any other + is an operator
		rest = strings.TrimLeft(strings.TrimPrefix(rest, "+"), "0123456789.")
	}
	c.Pos = len(c.Text) - len(rest) + len(LeadingWord(rest))
	token := c.Text[start:c.Pos]
	numeral, problem := jsontext.Check(token)
	if problem == "" {
		return semantics.Raw(numeral)
	}
	if strings.HasSuffix(problem, " in JSON") {
		problem = "a string needs quotes"
		if ResemblesValue(token) && !strings.ContainsAny(token, "-.") {
			problem += ", and a duration is written like 5m, 2h or 7d"
		}
	}
	c.FailAt(start, "%s is not a number: %s", Brief(token, 40), problem)
	return semantics.Int(0)
}

// FormatNumber writes a number so that it reads back as the same one.
func FormatNumber(n semantics.Value) string { return semantics.ReadText(n).Str() }

type durationUnit struct {
	name string
	size time.Duration
}

var durationUnits = []durationUnit{
	{"d", 24 * time.Hour}, {"h", time.Hour}, {"m", time.Minute}, {"s", time.Second},
	{"ms", time.Millisecond}, {"us", time.Microsecond}, {"ns", time.Nanosecond},
}

// AtDuration reports whether the next token ends like a duration.
func (c *Cursor) AtDuration() bool {
	c.Skip()
	word := LeadingWord(strings.TrimLeft(c.Rest(), "0123456789."))
	return word != "" && word[len(word)-1] > '9' && !strings.EqualFold(word, "e") // as in 1e+21
}

// Duration takes one or more amounts such as 1.5s or 7d, with no space between them.
func (c *Cursor) Duration() time.Duration {
	start, total := c.Skip(), time.Duration(0)
	for {
		amount := c.Rest()[:len(c.Rest())-len(strings.TrimLeft(c.Rest(), "0123456789."))]
		c.Pos += len(amount)
		name := c.Rest()[:len(c.Rest())-len(strings.TrimLeftFunc(c.Rest(), unicode.IsLetter))]
		c.Pos += len(name)
		unit := slices.IndexFunc(durationUnits, func(u durationUnit) bool { return u.name == name })
		size, isNumber := new(big.Rat), amount != "" && amount[0] != '.' && len(amount) <= jsontext.MaxNumeral
		if isNumber {
			_, isNumber = size.SetString(amount)
		}
		if !isNumber || unit < 0 || !size.Mul(size, big.NewRat(int64(durationUnits[unit].size), 1)).IsInt() {
			c.FailAt(start, "expected a duration such as 500ms, 30s, 5m, 2h, 7d or 1h30m")
			return 0
		}
		if !size.Num().IsInt64() || time.Duration(size.Num().Int64()) > math.MaxInt64-total {
			c.FailAt(start, "the duration is longer than 292 years")
			return 0
		}
		total += time.Duration(size.Num().Int64())
		if !beginsWithWord(c.Rest()) {
			return total
		}
	}
}

// Reads reports whether take can read what comes next. It leaves c as it is.
func Reads[T any](c Cursor, take func(*Cursor) T) bool {
	take(&c)
	return c.Err == nil && !strings.HasPrefix(c.Rest(), ".") && !strings.HasPrefix(c.Rest(), "[")
}

var valueWords = []string{"true", "false", "null", "now", "nan", "infinity"}

// AtValue reports whether the next token is a word that stands for a value: a number,
// a duration, true, false, null, NaN, Infinity, or now with any offset. Any other word is a key.
func (c *Cursor) AtValue() bool {
	word := c.PeekWord()
	if word != "" && word[0]-'0' <= 9 {
		return Reads(*c, (*Cursor).Number) || Reads(*c, (*Cursor).Duration)
	}
	if len(word) > len("now-") && strings.EqualFold(word[:len("now-")], "now-") {
		offset := *c
		offset.Pos += len("now-")
		return Reads(offset, (*Cursor).Duration)
	}
	return slices.ContainsFunc(valueWords, func(w string) bool { return strings.EqualFold(w, word) }) && Reads(*c, (*Cursor).Word)
}

// IsPlainKey reports whether a query can begin a path with a key as it is, and not have it taken for anything else.
func IsPlainKey(key string) bool {
	c := Cursor{Text: key}
	return IsWord(key) && key[0] != '-' && !c.AtValue() && !ResemblesValue(key)
}

// ResemblesValue reports whether a word is more likely a mistaken value than a key: a date,
// a part of an address, a difference with no spaces, or an amount in a unit that a query lacks.
func ResemblesValue(word string) bool {
	unit := strings.TrimLeft(word, "0123456789_")
	return word != "" && word[0]-'0' <= 9 &&
		(unit == "" || unit[0] == '-' || slices.ContainsFunc(foreignUnits, func(u string) bool { return strings.EqualFold(u, unit) }))
}

var foreignUnits = strings.Fields(`s sec secs second seconds m min mins minute minutes h hr hrs hour hours d day days
	w week weeks mo month months y year years k b kb mb gb tb kib mib gib tib`)

// FormatDuration writes a duration, which Duration reads back unless it is negative.
func FormatDuration(d time.Duration) string {
	var text []byte
	switch {
	case d == 0:
		return "0s"
	case d < 0:
		text, d = []byte("-"), -d
	}
	for _, unit := range durationUnits {
		if d >= unit.size {
			text, d = append(strconv.AppendInt(text, int64(d/unit.size), 10), unit.name...), d%unit.size
		}
	}
	return string(text)
}
