package function

import (
	"cmp"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

// The functions that other packages call by themselves, or look for in a query.
const (
	Datetime = "datetime"
	Duration = "duration"
)

var timeFunctions = []*Function{
	{
		Name:         Datetime,
		Help:         "a time, from its spelling or an epoch",
		Params:       []Param{{Name: "f", Takes: times}, {Name: "unit or zone", Constant: String, Optional: true}},
		Gives:        semantics.KindTime,
		Cost:         8,
		IsConversion: true,
		Bind:         bindDatetime,
	},
	{
		Name:         Duration,
		Help:         `the seconds of a duration such as "1.5ms"`,
		Params:       []Param{{Name: "f", Takes: Domain{Name: numerals.Name, Kinds: numerals.Kinds}}},
		Gives:        semantics.KindNumber,
		Cost:         8,
		IsConversion: true,
		GivesSeconds: true,
		Apply: func(v semantics.Value, _ *arena.Arena) semantics.Value {
			return semantics.ReadDuration(v).In(semantics.Seconds)
		},
	},
	{
		Name:   "parse_time",
		Help:   `a time, read by a strftime layout such as "%d.%m.%Y"`,
		Params: []Param{{Name: "s", Takes: Strings}, {Name: "layout", Constant: String}, {Name: "zone", Constant: String, Optional: true}},
		Gives:  semantics.KindTime,
		Cost:   24,
		Bind:   bindParseTime,
	},
	{
		Name:   "format_time",
		Help:   `a time, written by a strftime layout such as "%H:%M"`,
		Params: []Param{{Name: "t", Takes: times}, {Name: "layout", Constant: String}, {Name: "zone", Constant: String, Optional: true}},
		Gives:  semantics.KindString,
		Cost:   16,
		Bind:   bindFormatTime,
	},
	{
		Name:         "age",
		Help:         "the seconds since a time, by the clock as the row is tested",
		Params:       []Param{{Name: "t", Takes: times}},
		Gives:        semantics.KindNumber,
		Cost:         10,
		IsVolatile:   true,
		GivesSeconds: true,
		Apply:        age,
	},
	window,
}

func age(v semantics.Value, _ *arena.Arena) semantics.Value {
	v = semantics.Clock{}.Read(v)
	if v.Kind() != semantics.KindTime {
		return v
	}
	now, then := time.Now(), v.Time()
	// A time.Duration holds only 292 years.
	seconds := float64(now.Unix()-then.Unix()) + float64(now.Nanosecond()-then.Nanosecond())/1e9
	return semantics.Float(seconds).In(semantics.Seconds)
}

func bindDatetime(f *Function, args []Argument) (err error) {
	var clock semantics.Clock
	if len(args) > 1 {
		clock, err = ClockNamed(args[1].Constant.Str())
	}
	f.Apply = func(v semantics.Value, _ *arena.Arena) semantics.Value { return clock.Read(v) }
	f.Clock.Unit = cmp.Or(clock.Unit, f.Clock.Unit)
	f.Clock.Zone = cmp.Or(clock.Zone, f.Clock.Zone)
	return err
}

var epochUnits = map[string]time.Duration{"s": time.Second, "ms": time.Millisecond, "us": time.Microsecond, "ns": time.Nanosecond}

// ClockNamed returns the clock of a unit or a time zone.
func ClockNamed(name string) (semantics.Clock, error) {
	if unit := epochUnits[name]; unit != 0 {
		return semantics.Clock{Unit: unit}, nil
	}
	zone := zoneNamed(name)
	if zone == nil {
		return semantics.Clock{}, fmt.Errorf(`%.40q is neither a unit ("s", "ms", "us", "ns") nor a known time zone such as "Europe/Oslo"`, name)
	}
	return semantics.Clock{Zone: zone}, nil
}

// lastZone spares a query that names one zone many times from reading its file each time.
var lastZone atomic.Pointer[time.Location]

// zoneNamed returns a time zone, or nil if there is none.
func zoneNamed(name string) *time.Location {
	if name == "" || name == "Local" { // those load, but name no zone that is the same everywhere
		return nil
	}
	if zone := lastZone.Load(); zone != nil && zone.String() == name {
		return zone
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil
	}
	lastZone.Store(zone)
	return zone
}
