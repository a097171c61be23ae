package function

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

func bindBucket(f *Function, args []Argument) error {
	width, hasZone := args[1].Constant, len(args) > 2
	if width.Kind() != semantics.KindString && !width.IsDuration() {
		if hasZone {
			return fmt.Errorf("a zone needs a width of time, such as 1d, not %s", width.Describe())
		}
		floor, err := semantics.NumberBucket(width)
		f.Apply = func(v semantics.Value, _ *arena.Arena) semantics.Value { return floor(v) }
		return err
	}
	if hasZone {
		if err := bindDatetime(f, []Argument{args[0], args[2]}); err != nil {
			return err
		}
	}
	floor, err := timeBucket(width, f.Clock.Zone)
	if read := f.Apply; hasZone {
		f.Apply = func(v semantics.Value, a *arena.Arena) semantics.Value { return floor(read(v, a)) }
	} else {
		f.Apply = func(v semantics.Value, _ *arena.Arena) semantics.Value { return floor(v) }
	}
	f.Params = append([]Param{{Name: "f", Takes: times}}, f.Params[1:]...)
	f.Gives, f.KeepsUnit = semantics.KindTime, false
	return err
}

func timeBucket(width semantics.Value, zone *time.Location) (func(semantics.Value) semantics.Value, error) {
	if width.IsDuration() {
		nanoseconds, _ := width.Int64()
		return semantics.TimeBucket(time.Duration(nanoseconds), zone)
	}
	bucket := semantics.WeekBucket
	digits, ok := strings.CutSuffix(width.Str(), "w")
	if !ok {
		bucket = semantics.MonthBucket
		digits, ok = strings.CutSuffix(width.Str(), "mo")
	}
	count, err := strconv.ParseUint(digits, 10, 31)
	if !ok || err != nil {
		return nil, fmt.Errorf("a bucket's width is a number, a duration such as 5m, or whole weeks or months such as 1w or 3mo, not %s", width.Describe())
	}
	return bucket(int(count), zone)
}
