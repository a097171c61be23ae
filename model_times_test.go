package winnow_test

import (
	"cmp"
	"math/big"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // the zones of the samples, wherever the tests run
)

var (
	modelEpoch = regexp.MustCompile(`^\d{9,}(\.\d+)?$`)
	modelUnits = map[any]int64{"s": 1e9, "ms": 1e6, "us": 1e3, "ns": 1}
	// The groups are the date, the time of day, its seconds and the zone.
	modelDate = regexp.MustCompile(`^(\d{4}-\d\d-\d\d|\d{4}/\d\d/\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:[.,]\d+)?)?)?(?: ?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?))?$`)
	// These end like a zone, but are more likely ids.
	modelID = regexp.MustCompile(`^.{10}-\d+$`)
)

// datetime reads a value as a time. The option is nil, a unit or a zone.
func (m model) datetime(v, option any) any {
	text, isString := v.(string)
	if modelEpoch.MatchString(text) {
		v = m.numeral(text)
	}
	if m.isNumber(v) {
		return m.epoch(v, modelUnits[option])
	}
	if t, ok := v.(time.Time); ok {
		return t
	}
	zone := time.UTC
	if option != nil && modelUnits[option] == 0 {
		zone, _ = time.LoadLocation(option.(string))
	}
	if t, ok := m.parseTime(strings.ToUpper(text), zone); ok && isString {
		return m.inRange(t)
	}
	return modelBad{}
}

// spelledTime returns the time that v is, or spells other than as an epoch.
func (m model) spelledTime(v any) (time.Time, bool) {
	if text, _ := v.(string); !m.isText(v) || modelEpoch.MatchString(text) {
		return time.Time{}, false
	}
	t, ok := m.datetime(v, nil).(time.Time)
	return t, ok
}

func (model) parseTime(text string, zone *time.Location) (time.Time, bool) {
	layouts := []string{"02/Jan/2006:15:04:05 -0700", "Mon, 02 Jan 2006 15:04:05 GMT"}
	if parts := modelDate.FindStringSubmatch(text); parts != nil && !modelID.MatchString(text) {
		offset := strings.NewReplacer("UTC", "Z", "GMT", "Z").Replace(parts[4])
		text = strings.ReplaceAll(parts[1], "/", "-") + " " + cmp.Or(parts[2], "00:00") + cmp.Or(parts[3], ":00") + offset
		layouts = []string{time.DateTime, time.DateTime + "Z07:00", time.DateTime + "Z0700", time.DateTime + "Z07"}
	} else {
		zone = time.UTC
	}
	for _, layout := range layouts {
		if t, err := time.ParseInLocation(layout, text, zone); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// epoch counts units of so many nanoseconds since 1970. If unit is 0, the magnitude picks one.
func (m model) epoch(number any, unit int64) any {
	count := m.rat(number)
	if count == nil {
		return modelBad{}
	}
	if unit == 0 {
		unit = 1e9
		for limit := int64(1e11); unit > 1 && new(big.Rat).Abs(count).Cmp(big.NewRat(limit, 1)) >= 0; limit *= 1000 {
			unit /= 1000
		}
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

func (m model) timeBucket(v any, width time.Duration) any {
	t, ok := v.(time.Time)
	if !ok {
		return v
	}
	nanos := new(big.Int).Mul(big.NewInt(t.Unix()), big.NewInt(1e9))
	nanos.Add(nanos, big.NewInt(int64(t.Nanosecond())))
	return m.since1970(m.bucket(nanos, big.NewInt(int64(width))).(*big.Int))
}
