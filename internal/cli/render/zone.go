package render

import (
	"slices"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// ShowsZone reports whether a format is for people, and so shows times in the zone of its Options.
func ShowsZone(format Format) bool {
	return format == Log || format == Table || format == Bars || format == Pretty
}

// IsTimeName reports whether loggers keep the time of a row under a name, or stats the first or last of those.
// A number there is likely an epoch.
func IsTimeName(name string) bool {
	switch aggregate, of, _ := strings.Cut(name, "_"); aggregate {
	case "min", "max", "first", "last":
		name = of
	}
	return slices.Contains(timeNames, name)
}

var otherClock = semantics.Clock{Zone: time.FixedZone("", 3600)}

// HasOffset reports whether a string that spells the time t gives its offset. If not, its zone is not known.
func HasOffset(spelled, t semantics.Value) bool {
	return strings.HasSuffix(spelled.Str(), "Z") || semantics.Equal(t, otherClock.Read(spelled))
}

// instant reads a string that spells a time with its offset.
func instant(v semantics.Value) (time.Time, bool) {
	t, ok := v.SpelledTime()
	return t.Time(), ok && HasOffset(v, t)
}

// InstantOrEpoch reads a time with its offset, or an epoch. It is for a field that is known to hold times.
func InstantOrEpoch(v semantics.Value) (time.Time, bool) {
	if v.Kind() != semantics.KindNumber {
		return instant(v)
	}
	t := semantics.Clock{}.Read(v)
	return t.Time(), t.Kind() == semantics.KindTime && t.Unix() != 0
}

// In returns t in a zone. It stays in UTC if RFC 3339 cannot spell the offset, or in the year 1, which stands for no time.
func In(t time.Time, zone *time.Location) time.Time {
	if zone == nil {
		return t.UTC()
	}
	if _, offset := t.In(zone).Zone(); offset%60 != 0 || t.Year() == 1 {
		return t.UTC()
	}
	return t.In(zone)
}

// zoned puts the times of rows in a zone before they are formatted.
type zoned struct {
	formatter
	zone       *time.Location
	readsEpoch bool
	lines      []byte
}

func (z *zoned) add(lines string) error {
	z.lines = z.lines[:0]
	copied, key := 0, ""
	for i := 0; i < len(lines); i++ {
		if c := lines[i]; c != '"' && c != '-' && c-'0' > 9 {
			if c != ':' && c != ' ' {
				key = ""
			}
			continue
		}
		end := jsontext.SkipValue(lines, i)
		if lines[jsontext.SkipSpace(lines, end)] == ':' {
			key = lines[i+1 : end-1]
		} else if t, ok := z.read(key, lines[i:end]); ok {
			z.lines = append(append(z.lines, lines[copied:i]...), '"')
			z.lines = append(In(t, z.zone).AppendFormat(z.lines, time.RFC3339Nano), '"')
			copied = end
		}
		i = end - 1
	}
	z.lines = append(z.lines, lines[copied:]...)
	return z.formatter.add(jsontext.AsString(z.lines))
}

func (z *zoned) read(key, value string) (time.Time, bool) {
	if z.readsEpoch && IsTimeName(key) {
		return InstantOrEpoch(semantics.Raw(value))
	}
	return instant(semantics.Raw(value))
}
