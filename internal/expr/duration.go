package expr

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/semantics"
)

// A duration such as 500ms is its seconds. So it may stand only beside what is in seconds too, or be added to a time.

// fitDurations returns the arguments of a call with those beside a duration made to fit it, and whether all are durations.
func fitDurations(f *function.Function, args []*Expr) (_ []*Expr, isDuration bool, err error) {
	isValue := func(i int) bool { return f.Param(i).Constant == 0 && !f.TakesCondition(i, i == len(args)-1) }
	var duration *Expr
	for i, arg := range args {
		if isValue(i) && arg.IsDuration && f.Param(i).Takes.Name != function.Durations.Name {
			duration = arg
		}
	}
	if duration == nil {
		return args, false, nil
	}
	if !f.KeepsUnit {
		return nil, false, duration.RefuseDuration()
	}
	args, isDuration = slices.Clone(args), true
	for i, arg := range args {
		if !isValue(i) || arg.IsDuration || arg.Kind() == semantics.KindNull {
			continue
		}
		isDuration = false
		if f.Name == "+" || f.Name == "-" {
			args[i], err = arg.addedTo(duration)
		} else {
			args[i], err = arg.Beside(duration)
		}
		if err != nil {
			return nil, false, err
		}
	}
	return args, isDuration, nil
}

func mayBeTime(e *Expr) bool {
	kind, isKnown := e.Gives()
	return !isKnown || kind == semantics.KindTime || kind == semantics.KindString
}

// addedTo returns e as it is read beside + or - and a duration.
func (e *Expr) addedTo(duration *Expr) (*Expr, error) {
	switch {
	case e.Kind() == semantics.KindTime:
		return e, nil
	case e.IsPath() && !e.MayBeSeconds:
		return e.AsTime(), nil
	case mayBeTime(e):
		return e.Under(function.TimeOrSeconds), nil
	}
	return e.Beside(duration)
}

// Beside returns e as it is read beside a duration, or refuses it if it is never in seconds.
func (e *Expr) Beside(duration *Expr) (*Expr, error) {
	switch {
	case e.Function != nil && e.Function.GivesSeconds || e.IsDuration:
		return e, nil
	case e.Kind() == semantics.KindTime:
		return nil, fmt.Errorf("%.40s is a duration, and %.80s is a time: write now-%.40[1]s, or use age(...)", duration, e)
	case e.MayBeSeconds:
		return e.Under(function.InSeconds), nil
	case e.Needs&Row == 0:
		return nil, duration.RefuseDuration()
	}
	return nil, fmt.Errorf("%.40s is a duration, and the unit of %.80s is not known: write a plain number in that unit, or duration(%.80[2]s) if it holds seconds or text such as \"950ms\"", duration, e)
}

// RefuseDuration is the error for a duration with nothing beside it that has a unit.
func (e *Expr) RefuseDuration() error {
	return fmt.Errorf("%.40s is a duration, which stands only beside a time, a difference of times, duration(...) or age(...): write a plain number, or for a key, [%.40[1]q]", e)
}
