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
	zone, err := loadZone(name)
	if err != nil || name == "" || name == "Local" { // those load, but name no zone that is the same everywhere
		return semantics.Clock{}, fmt.Errorf(`%.40q is neither a unit ("s", "ms", "us", "ns") nor a known time zone such as "Europe/Oslo"`, name)
	}
	return semantics.Clock{Zone: zone}, nil
}

// lastZone spares a query that names one zone many times from reading its file each time.
var lastZone atomic.Pointer[time.Location]

func loadZone(name string) (*time.Location, error) {
	if zone := lastZone.Load(); zone != nil && zone.String() == name {
		return zone, nil
	}
	zone, err := time.LoadLocation(name)
	lastZone.Store(zone)
	return zone, err
}
