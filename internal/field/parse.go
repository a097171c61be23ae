package field

import (
	"cmp"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/semantics"
)

var plainReadings = map[string]reading{
	"number":   {name: "number", convert: semantics.ReadNumber, gives: semantics.KindNumber},
	"duration": {name: "duration", convert: semantics.ReadDuration, gives: semantics.KindNumber},
	"datetime": {name: "datetime", convert: semantics.Clock{}.Read, gives: semantics.KindTime},
	"bucket":   {name: "bucket"},
	"len":      {name: "len", convert: semantics.ReadLen, gives: semantics.KindNumber},
	"text":     {name: "text", convert: semantics.ReadText, gives: semantics.KindString},
	"json":     {name: "json", convert: semantics.ReadJSON},
}

var epochUnits = map[string]time.Duration{"s": time.Second, "ms": time.Millisecond, "us": time.Microsecond, "ns": time.Nanosecond}

// parse reads a field as Go code gives it: in the syntax of a query or, if it
// has no "[" and is not a reading, just split at its dots.
func parse(text string) (*Field, error) {
	c := syntax.NewCursor(text)
	if probe := c; strings.Contains(text, "[") || text == "." || isReading(strings.ToLower(probe.Word())) && probe.Adjacent("(") {
		f := Scan(&c)
		return f, c.Finish("the end of the field")
	}
	var segments []segment
	for key := range strings.SplitSeq(c.Rest(), ".") {
		if key == "" {
			c.FailAt(c.Pos, `expected a key; an empty one is written [""]`)
			break
		}
		segments = appendSegment(&c, segments, plainSegment(key))
		c.Pos = min(c.Pos+len(key)+1, len(text))
	}
	if err := c.Finish(""); err != nil {
		return nil, err
	}
	return newField(newPath(segments), nil), nil
}

func isReading(name string) bool { return plainReadings[name].name != "" }

// Scan takes a field from a query.
func Scan(c *syntax.Cursor) *Field {
	var open []reading
	for {
		start := c.Skip()
		name := strings.ToLower(c.Word())
		if name == "" || !c.Adjacent("(") && (!isReading(name) || !c.Symbol("(")) {
			c.Pos = start
			break
		}
		if !isReading(name) {
			c.FailAt(start, "unknown reading %q: there are number, datetime, duration, bucket, len, text and json", syntax.Brief(name, 40))
		} else if open = append(open, plainReadings[name]); len(open) > MaxSegments {
			c.FailAt(start, "readings nest more than %d deep", MaxSegments)
		}
	}
	path := scanPath(c)
	readings := make([]reading, 0, len(open))
	for i := len(open) - 1; i >= 0; i-- {
		readings = append(readings, closeReading(c, open[i], readings))
	}
	return newField(path, readings)
}

// closeReading takes what follows a reading's field, which has the inner readings.
func closeReading(c *syntax.Cursor, r reading, inner []reading) reading {
	switch {
	case r.name == "datetime" && c.Symbol(","):
		scanClock(c, &r)
	case r.name == "bucket":
		c.Expect(",")
		scanWidth(c, &r, clockOf(inner).Zone)
	}
	if c.Expect(")"); r.name == "json" {
		r.then = newPath(scanSegments(c, nil))
	}
	return r
}

func scanClock(c *syntax.Cursor, r *reading) {
	start := c.Skip()
	name := c.Quoted()
	if r.clock.Unit = epochUnits[name]; r.clock.Unit == 0 && c.Err == nil {
		// "" and "Local" load, but name no zone that is the same everywhere.
		var err error
		if r.clock.Zone, err = time.LoadLocation(name); err != nil || name == "" || name == "Local" {
			c.FailAt(start, `%q is neither a unit ("s", "ms", "us", "ns") nor a known time zone such as "Europe/Oslo"`, syntax.Brief(name, 40))
		}
	}
	r.arg, r.convert = syntax.Quote(name), r.clock.Read
}

// clockOf returns the unit and the zone that some readings name. Of each, the outermost counts.
func clockOf(readings []reading) (clock semantics.Clock) {
	for i := range readings {
		clock.Unit = cmp.Or(readings[i].clock.Unit, clock.Unit)
		clock.Zone = cmp.Or(readings[i].clock.Zone, clock.Zone)
	}
	return clock
}

func scanWidth(c *syntax.Cursor, r *reading, zone *time.Location) {
	start := c.Skip()
	var err error
	if c.AtDuration() {
		width := c.Duration()
		r.arg, r.gives = syntax.FormatDuration(width), semantics.KindTime
		r.convert, err = semantics.TimeBucket(width, zone)
	} else {
		width := c.Number()
		r.arg, r.gives = syntax.FormatNumber(width), semantics.KindNumber
		r.convert, err = semantics.NumberBucket(width)
	}
	if err != nil {
		c.FailAt(start, "%v", err)
	}
}

func scanPath(c *syntax.Cursor) Path {
	var segments []segment
	switch start, word := c.Skip(), c.Word(); {
	case word != "":
		segments = append(segments, plainSegment(word))
	case c.AtString():
		c.FailAt(start, `expected a field; a key in quotes is written ["key"]`)
	case c.Peek() == '[' || strings.HasPrefix(c.Rest(), ".["):
	case !c.Adjacent("."):
		c.Expected("a field")
	case syntax.LeadingWord(c.Rest()) != "":
		c.FailAt(start, "a path has no dot before its first key")
	default:
		return Path{}
	}
	return newPath(scanSegments(c, segments))
}

func scanSegments(c *syntax.Cursor, segments []segment) []segment {
	for {
		var next segment
		switch dotted := c.Adjacent("."); {
		case c.Adjacent("["):
			next = scanBracketed(c, dotted)
		case !dotted:
			return segments
		case syntax.LeadingWord(c.Rest()) == "":
			c.FailAt(c.Pos, "expected a key after the dot")
		default:
			next = plainSegment(c.Word())
		}
		segments = appendSegment(c, segments, next)
	}
}

// scanBracketed takes an index or a quoted key. After a dot, quotes only spell
// an ordinary segment that has unusual characters.
func scanBracketed(c *syntax.Cursor, dotted bool) (s segment) {
	switch {
	case c.AtString() && dotted:
		s = plainSegment(c.Quoted())
	case c.AtString():
		s = segment{key: c.Quoted(), quoted: true}
	case isInteger(c.PeekWord()):
		s = plainSegment(c.Word())
	default:
		c.Expected("an index or a key in quotes")
	}
	c.Expect("]")
	return s
}

func appendSegment(c *syntax.Cursor, segments []segment, s segment) []segment {
	if len(segments) == MaxSegments {
		c.FailAt(c.Pos, "a path has more than %d segments", MaxSegments)
		return segments
	}
	return append(segments, s)
}
