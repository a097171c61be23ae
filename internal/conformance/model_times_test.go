package conformance_test

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // the zones of the samples, wherever the tests run

	"github.com/winnow/winnow/internal/sample"
)

var (
	modelEpoch = regexp.MustCompile(`^\d{9,}(\.\d+)?$`)
	modelUnits = map[any]int64{"s": 1e9, "ms": 1e6, "us": 1e3, "ns": 1}
	// The groups are the date, the time of day, its seconds and the zone.
	modelDate = regexp.MustCompile(`^(\d{4}-\d\d-\d\d|\d{4}/\d\d/\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:[.,]\d+)?)?)?(?: ?(Z|[A-Z]{3,5}|[+-]\d\d(?::?\d\d)?))?$`)
	// These end like a zone, but are more likely ids.
	modelID        = regexp.MustCompile(`^.{10}-\d+$`)
	modelCompact   = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)`)
	modelStamp     = regexp.MustCompile(`^((?:19|20)\d{6})(\d{6})$`)
	modelDotNet    = regexp.MustCompile(`^/DATE\((-?\d+)([+-]\d{4})?\)/$`)
	modelAnnotated = regexp.MustCompile(`^(.*:.*(?:Z|[+-]\d\d:?\d\d))(?:\[[^\]]+\]| (?:[A-Z]{3,5}|[+-]\d+)(?: M=[+-][\d.]+)?)$`)
)

// A modelClock is the unit, in nanoseconds, and the zone that some functions name.
type modelClock struct {
	unit int64
	zone *time.Location
}

// clockOf returns the unit and the zone that the calls around a path name.
func (m model) clockOf(e sample.Expr) modelClock {
	if e.Func == "" {
		return modelClock{}
	}
	return m.named(e, m.clockOf(e.Args[0]))
}

// named adds to a clock what one call names.
func (m model) named(e sample.Expr, clock modelClock) modelClock {
	last := m.constant(e.Args[len(e.Args)-1].Constant)
	if whole, ok := last.(modelClock); ok {
		return whole
	}
	name, ok := last.(string)
	switch {
	case !ok || e.Func != "datetime" && e.Func != "bucket":
	case modelUnits[name] != 0:
		clock.unit = modelUnits[name]
	default:
		clock.zone, _ = time.LoadLocation(name)
	}
	return clock
}

// datetime reads a value as a time.
func (m model) datetime(v any, clock modelClock) any {
	if inside, ok := m.unwrap(v, "$date"); ok {
		if !m.isText(inside) {
			return m.epoch(m.number(inside), 1e6)
		}
		if !m.spellsTime(inside) {
			return modelBad{}
		}
		v = inside
	}
	text, _ := v.(string)
	if modelEpoch.MatchString(text) {
		v = m.numeral(text)
	}
	if m.isNumber(v) {
		exact := m.rat(v)
		if exact == nil || clock.unit != 0 || !modelStamp.MatchString(exact.RatString()) {
			return m.epoch(v, clock.unit)
		}
		text = modelStamp.ReplaceAllString(exact.RatString(), "${1}T$2")
	}
	if t, ok := v.(time.Time); ok {
		return t
	}
	return m.parseTime(strings.ToUpper(text), clock.zone)
}

// spelledTime returns the time that v is, or spells other than as an epoch.
func (m model) spelledTime(v any) (time.Time, bool) {
	if text, _ := v.(string); !m.isText(v) || modelEpoch.MatchString(text) {
		return time.Time{}, false
	}
	t, ok := m.datetime(v, modelClock{}).(time.Time)
	return t, ok
}

// spellsTime also takes a zone that is only an abbreviation.
func (m model) spellsTime(v any) bool {
	text, _ := v.(string)
	_, whole := m.spelledTime(v)
	_, withoutZone := m.spelledTime(modelAbbreviated.ReplaceAllString(text, "$1"))
	return whole || withoutZone
}

var modelAbbreviated = regexp.MustCompile(`(:\d\d(?:[.,]\d+)?) ?[A-Za-z]{3,5}$`)

func (m model) parseTime(text string, zone *time.Location) any {
	if parts := modelDotNet.FindStringSubmatch(text); parts != nil {
		return m.epoch(m.numeral(parts[1]), 1e6)
	}
	text = modelAnnotated.ReplaceAllString(modelCompact.ReplaceAllString(text, "$1-$2-${3}T$4:$5:$6"), "$1")
	layouts := []string{"02/Jan/2006:15:04:05 -0700", "Mon, 02 Jan 2006 15:04:05 GMT"}
	if parts := modelDate.FindStringSubmatch(text); parts != nil && !modelID.MatchString(text) {
		offset := strings.NewReplacer("UTC", "Z", "GMT", "Z").Replace(parts[4])
		text = strings.ReplaceAll(parts[1], "/", "-") + " " + cmp.Or(parts[2], "00:00") + cmp.Or(parts[3], ":00")
		if zone != nil && offset != "Z" && !strings.ContainsAny(offset, "+-") {
			return m.inZone(text, offset, zone)
		}
		text += offset
		layouts = []string{time.DateTime, time.DateTime + "Z07:00", time.DateTime + "Z0700", time.DateTime + "Z07"}
	}
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			return m.inRange(t)
		}
	}
	return modelBad{}
}

var (
	modelLayouts = strings.NewReplacer("%Y", "2006", "%m", "01", "%d", "02", "%H", "15", "%M", "04")
	// A parser may or may not take a text like these that Go's does not.
	modelNearlyLaidOut = regexp.MustCompile(`^\s*\d+[.-]\d+[.-]\d+( \d+:\d+)?\s*$`)
)

// byLayout is parse_time and format_time, for the directives that the samples use. It gives null for no value.
func (m model) byLayout(e sample.Expr, args []any) any {
	layout, zone := modelLayouts.Replace(args[1].(string)), time.UTC
	if len(args) > 2 {
		zone, _ = time.LoadLocation(args[2].(string))
	}
	if args[0] == "" || args[0] == "-" {
		return nil
	}
	if e.Func == "format_time" {
		if t, ok := m.datetime(args[0], modelClock{}).(time.Time); ok {
			return t.In(zone).Format(layout)
		}
		return modelBad{}
	}
	text, _ := args[0].(string)
	if wall, err := time.Parse(layout, text); err == nil {
		return m.inZone(wall.Format(time.DateTime), "", zone)
	}
	if modelNearlyLaidOut.MatchString(text) {
		m.leaveOpen()
	}
	return modelBad{}
}

// inZone reads a time that has no offset, by its abbreviation if it has one.
func (m model) inZone(text, abbreviation string, zone *time.Location) any {
	if abbreviation != "" {
		t, err := time.ParseInLocation(time.DateTime+" MST", text+" "+abbreviation, zone)
		if err != nil || t.Location() != zone {
			return modelBad{}
		}
		return m.inRange(t)
	}
	wall, err := time.Parse(time.DateTime, text)
	if instants := m.showing(wall, zone); err == nil && len(instants) == 1 {
		return m.inRange(instants[0])
	}
	return modelBad{}
}

// wallClock returns what a zone's clock shows at an instant, as if in UTC.
func (model) wallClock(t time.Time, zone *time.Location) time.Time {
	_, offset := t.In(zone).Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// showing returns in order the instants at which a zone's clock shows a time.
func (m model) showing(wall time.Time, zone *time.Location) (instants []time.Time) {
	for hours := -20; hours <= 20; hours++ {
		near := wall.Add(time.Duration(hours) * time.Hour)
		t := wall.Add(near.Sub(m.wallClock(near, zone)))
		if m.wallClock(t, zone).Equal(wall) && !slices.ContainsFunc(instants, t.Equal) {
			instants = append(instants, t)
		}
	}
	return instants
}

// epoch counts units of so many nanoseconds since 1970. If unit is 0, the magnitude picks one where that is safe.
func (m model) epoch(number any, unit int64) any {
	if !m.isNumber(number) || m.rat(number) == nil {
		return modelBad{}
	}
	count := m.rat(number)
	if unit == 0 {
		digits := len(m.floor(new(big.Rat).Abs(count)).String())
		unit = map[int]int64{9: 1e9, 10: 1e9, 12: 1e6, 13: 1e6, 15: 1e3, 16: 1e3}[digits]
		if digits >= 18 || count.Sign() == 0 {
			unit = 1
		}
	}
	if unit == 0 {
		return modelBad{}
	}
	nanos := new(big.Rat).Mul(count, big.NewRat(unit, 1))
	if !count.IsInt() {
		micros := m.decimal(nanos.Quo(nanos, big.NewRat(1000, 1)).FloatString(0))
		nanos.Mul(micros, big.NewRat(1000, 1))
	}
	return m.since1970(nanos.Num())
}

func (m model) since1970(nanos *big.Int) any {
	seconds, rest := new(big.Int).DivMod(nanos, big.NewInt(1e9), new(big.Int))
	if seconds.BitLen() > 40 {
		return modelBad{}
	}
	return m.inRange(time.Unix(seconds.Int64(), rest.Int64()))
}

func (model) inRange(t time.Time) any {
	if year := t.UTC().Year(); year < 1 || year > 9999 {
		return modelBad{}
	}
	return t
}

// bucketStart rounds a wall clock down, and returns the width as a duration.
func (m model) bucketStart(wall time.Time, width any) (time.Time, time.Duration) {
	const day = 24 * time.Hour
	switch year, month, _ := wall.Date(); width {
	case sample.Period("1mo"):
		return time.Date(year, month, 1, 0, 0, 0, 0, time.UTC), 28 * day
	case sample.Period("1w"):
		return wall.Truncate(day).AddDate(0, 0, -int(wall.Weekday()+6)%7), 7 * day
	}
	nanos := new(big.Rat).Mul(m.seconds(wall), big.NewRat(1e9, 1)).Num()
	span := width.(time.Duration)
	return wall.Add(-time.Duration(nanos.Mod(nanos, big.NewInt(int64(span))).Int64())), span
}

func (m model) timeBucket(v, width any, zone *time.Location) any {
	t, ok := v.(time.Time)
	if !ok {
		return v
	}
	wall, span := m.bucketStart(m.wallClock(t, zone), width)
	starts := m.showing(wall, zone)
	for len(starts) == 0 { // the clock skipped it
		wall = wall.Truncate(time.Minute).Add(time.Minute)
		starts = m.showing(wall, zone)
	}
	if last := starts[len(starts)-1]; !last.After(t) && span <= last.Sub(starts[0]) {
		return m.inRange(last)
	}
	return m.inRange(starts[0])
}
