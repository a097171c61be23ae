package function

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/itchyny/timefmt-go"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/lazyregexp"
	"github.com/winnow/winnow/semantics"
)

// longestLayout bounds the work for each row, and what is written before the arena is asked.
const longestLayout = 1000

// directive matches each directive of a layout, and has it in a group if it is a known one. Widths are not,
// since timefmt would write %3f as microseconds. It also writes an unknown directive as it is.
var directive = lazyregexp.New(`(?s)%(?:([-_0]?[CdeGgHIjklmMSUVWyY]|\^?[aAbBhpZ]|:{0,3}z|[cDfFnPrRstTuvwxX+%])|[-_0-9^#:]*.?)`)

// A layout is a checked strftime layout, with the zone that is given beside it.
type layout struct {
	text    string
	letters string         // the last of each directive
	zone    *time.Location // nil if none is given
}

// readLayout reads the constants of parse_time or format_time.
func readLayout(args []Argument) (layout, error) {
	l := layout{text: args[1].Constant.Str()}
	if len(l.text) > longestLayout {
		return l, fmt.Errorf("a layout may have at most %d bytes", longestLayout)
	}
	for _, match := range directive().FindAllStringSubmatch(l.text, -1) {
		known := match[1]
		if known == "" {
			return l, fmt.Errorf("the layout has the unknown directive %.10q; write %%f for a fraction of a second, and %%%% for a percent sign", match[0])
		}
		l.letters += known[len(known)-1:]
	}
	if l.letters == "" {
		return l, errors.New(`the layout has no directive; write it as for strftime, such as "%Y-%m-%d %H:%M:%S"`)
	}
	if len(args) > 2 {
		name := args[2].Constant.Str()
		if l.zone = zoneNamed(name); l.zone == nil {
			return l, fmt.Errorf(`%.40q is not a known time zone such as "Europe/Oslo"`, name)
		}
	}
	return l, nil
}

// has reports whether the layout has any of some directives.
func (l layout) has(letters string) bool { return strings.ContainsAny(l.letters, letters) }

func bindFormatTime(f *Function, args []Argument) error {
	l, err := readLayout(args)
	zone := cmp.Or(l.zone, time.UTC)
	f.Clock = semantics.Clock{} // it gives text, which keeps nothing of how its time was read
	f.Apply = func(v semantics.Value, a *arena.Arena) semantics.Value {
		t := semantics.Clock{}.Read(v)
		if t.Kind() != semantics.KindTime {
			return t
		}
		start := len(a.Text)
		a.Text = timefmt.AppendFormat(a.Text, t.Time().In(zone), l.text)
		if fault := a.Admit(len(a.Text)-start, 0); fault != nil {
			a.Text = a.Text[:start]
			return semantics.Faulty(fault)
		}
		return a.StringFrom(start)
	}
	return err
}
