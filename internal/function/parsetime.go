package function

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/itchyny/timefmt-go"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/lazyregexp"
	"github.com/winnow/winnow/semantics"
)

// A timeParser reads times by one layout.
type timeParser struct {
	layout                                     string
	clock                                      semantics.Clock
	hasClock, hasFraction, hasOffset, hasEpoch bool
	hasAbbreviation                            bool
}

func bindParseTime(f *Function, args []Argument) error {
	l, err := readLayout(args)
	if err != nil {
		return err
	}
	p := &timeParser{
		layout:          directive().ReplaceAllStringFunc(l.text, withoutFlag),
		clock:           semantics.Clock{Zone: l.zone},
		hasClock:        l.has("HIklMSfpPrRTXc+"),
		hasFraction:     l.has("f"),
		hasOffset:       l.has("z"),
		hasEpoch:        l.has("s"),
		hasAbbreviation: l.has("Z+"),
	}
	f.Clock = p.clock
	f.Apply = p.read
	switch {
	case !l.has("YyGgFDxvc+s"):
		return errors.New(`the layout has no year; put one before the text and %Y before the layout, as in concat("2026 ", f)`)
	case l.has("de") && !l.has("mbBhjFDxvc+s"):
		return errors.New("the layout has a day but no month; the month is %m, and %M is the minute")
	case l.has("Il") && !l.has("pP"):
		return errors.New("the layout has an hour from 1 to 12 but no %p; the hour from 0 to 23 is %H")
	}
	example := time.Date(2026, time.November, 23, 14, 15, 16, 0, time.UTC)
	if _, err := timefmt.ParseInLocation(timefmt.Format(example, p.layout), p.layout, time.UTC); err != nil {
		return fmt.Errorf("no time can be read by the layout: %w", errors.Unwrap(err))
	}
	return nil
}

// withoutFlag returns a directive that timefmt can parse by. It takes names in any case, and numbers with or without their zeros.
func withoutFlag(directive string) string {
	if padded, ok := paddedWithSpace[directive]; ok {
		return padded
	}
	return "%" + strings.TrimLeft(directive[1:], "-0^")
}

var paddedWithSpace = map[string]string{"%_d": "%e", "%_H": "%k", "%_I": "%l"}

func (p *timeParser) read(v semantics.Value, a *arena.Arena) semantics.Value {
	if isBlank(v) {
		return semantics.Value{}
	}
	if v.Kind() != semantics.KindString {
		return Strings.refuse("parse_time", v)
	}
	t, err := p.parse(v.Str(), a)
	if err != nil && p.hasFraction {
		if precise, ok := p.parseNanoseconds(v.Str(), a); ok {
			t, err = precise, nil
		}
	}
	if err != nil {
		return semantics.Faulty(&semantics.Fault{
			Err: fmt.Errorf("%s is not a time in the layout %.60q: %.80s", v.Describe(), p.layout, err.Error()),
		})
	}
	if p.hasOffset || p.hasEpoch {
		return semantics.Time(t.UTC())
	}
	name, offset := t.Zone()
	wall := semantics.Wall{Shown: t.Add(time.Duration(offset) * time.Second), HasClock: p.hasClock}
	if p.hasAbbreviation {
		wall.Abbreviation = name
	}
	return p.clock.ReadWall(wall, v)
}

// parse refuses what timefmt would guess at. That reads February 30 as a day in March and
// ignores a wrong weekday, so the time must spell the same again.
func (p *timeParser) parse(text string, a *arena.Arena) (time.Time, error) {
	const longestText = 16 * longestLayout // timefmt's error would quote all of it
	if len(text) > longestText {
		return time.Time{}, errors.New("it is too long")
	}
	t, err := timefmt.ParseInLocation(text, p.layout, time.UTC)
	if err != nil {
		return t, errors.Unwrap(err)
	}
	start := len(a.Text)
	a.Text = timefmt.AppendFormat(a.Text, t, p.layout)
	isSame := spellTheSame(text, jsontext.AsString(a.Text[start:]))
	a.Text = a.Text[:start]
	switch {
	case !isSame:
		return t, errors.New("there is no such day or time")
	case p.hasEpoch && t.Nanosecond() != 0 && strings.Contains(text, "-"+strconv.FormatInt(max(t.Unix(), -t.Unix()), 10)):
		return t, errors.New("a fraction cannot follow a negative %s") // timefmt would add it
	case !p.hasEpoch && t.Year() < 1000 && !strings.Contains(text, t.Format("2006")):
		return t, errors.New("%Y needs four digits, and %y is for two")
	}
	return t, nil
}

// spellTheSame compares two spellings of a time by their letters and digits. It passes
// over zeros and the letter Z, since padding and the offset of UTC may be written in several ways.
func spellTheSame(x, y string) bool {
	if x == y {
		return true
	}
	for {
		x, y = strings.TrimLeftFunc(x, isPadding), strings.TrimLeftFunc(y, isPadding)
		if x == "" || y == "" {
			return x == y
		}
		if x[0]|0x20 != y[0]|0x20 {
			return false
		}
		x, y = x[1:], y[1:]
	}
}

func isPadding(r rune) bool { return (r < '1' || r > '9') && (r|0x20 < 'a' || r|0x20 >= 'z') }

var longFraction = lazyregexp.New(`(?s)^.*[.,:](\d{6})(\d+)`)

// parseNanoseconds reads a time whose fraction has more than the six digits that timefmt takes.
func (p *timeParser) parseNanoseconds(text string, a *arena.Arena) (time.Time, bool) {
	at := longFraction().FindStringSubmatchIndex(text)
	if at == nil {
		return time.Time{}, false
	}
	start, cut, end := at[2], at[4], at[5]
	t, err := p.parse(text[:cut]+text[end:], a)
	nanos, _ := strconv.Atoi((text[start:end] + "00")[:9]) // nine digits always fit
	isFraction := nanos/1000*1000 == t.Nanosecond()
	return t.Add(time.Duration(nanos % 1000)), err == nil && isFraction
}
