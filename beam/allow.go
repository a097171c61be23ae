package winnowbeam

import (
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/plan"
)

// An allowList is what one text was parsed under, which a stored plan leaves out.
type allowList struct {
	Paths  []string
	Places []int // that have it, as numbered by allowedPlaces
}

func saveAllowLists(steps plan.Plan) (saved []allowList) {
	numbers := map[*field.AllowList]int{}
	for i, place := range allowedPlaces(steps) {
		list := *place
		if list == nil {
			continue
		}
		n, ok := numbers[list]
		if !ok {
			n = len(saved)
			numbers[list] = n
			saved = append(saved, allowList{Paths: list.Texts()})
		}
		saved[n].Places = append(saved[n].Places, i)
	}
	return saved
}

func restoreAllowLists(steps plan.Plan, saved []allowList) error {
	places := allowedPlaces(steps)
	for _, s := range saved {
		list, err := field.NewAllowList(s.Paths)
		if err != nil {
			return err
		}
		for _, i := range s.Places {
			*places[i] = list
		}
	}
	return nil
}

// allowedPlaces returns the Allowed field of each step and condition, in an order that storing the plan keeps.
func allowedPlaces(steps plan.Plan) (places []**field.AllowList) {
	var visit func(*plan.Cond)
	visit = func(c *plan.Cond) {
		// A stored "and" or "or" of one condition loads as that condition.
		if len(c.Conds) != 1 || c.Op != plan.And && c.Op != plan.Or {
			places = append(places, &c.Allowed)
		}
		for i := range c.Conds {
			visit(&c.Conds[i])
		}
	}
	for i := range steps {
		s := &steps[i]
		places = append(places, &s.Allowed)
		switch s.Kind {
		case plan.Where:
			visit(&s.Cond)
		case plan.Tag:
			for j := range s.Rules {
				visit(&s.Rules[j].When)
			}
		}
	}
	return places
}
