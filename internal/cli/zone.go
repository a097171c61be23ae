package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/cli/render"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A zoneFlag is the value of --tz. Its Location is nil unless that is given.
type zoneFlag struct{ *time.Location }

func (*zoneFlag) Type() string { return "zone" }

func (z *zoneFlag) Set(name string) (err error) {
	if offset, err := time.Parse("-07:00", name); err == nil {
		_, seconds := offset.Zone()
		z.Location = time.FixedZone(name, seconds)
		return nil
	}
	switch strings.ToLower(name) {
	case "local":
		z.Location = time.Local
	case "utc":
		z.Location = time.UTC
	default:
		z.Location, err = time.LoadLocation(name)
	}
	if err != nil || name == "" {
		return errors.New("it takes a zone such as Europe/Oslo, an offset such as +05:30, local or UTC")
	}
	return nil
}

// zoneHint says where --tz does less than it may seem to.
func (j *job) zoneHint() string {
	switch {
	case j.zone.Location == nil:
		return ""
	case !render.ShowsZone(j.output) && (j.namesOutput || !j.describe):
		return "--tz leaves " + string(j.output) + " as it is; it is for -o log, table, bars and pretty"
	}
	for _, text := range zonelessStrings(j.steps) {
		v := semantics.String(text)
		t, isTime := v.SpelledTime()
		there := semantics.Clock{Zone: j.zone.Location}.Read(v)
		if isTime && there.Kind() == semantics.KindTime && !semantics.Equal(t, there) {
			return fmt.Sprintf("--tz changes only what is shown, so the query's %q is in UTC; for %s, write %q",
				text, j.zone, render.In(there.Time(), j.zone.Location).Format(time.RFC3339Nano))
		}
	}
	return ""
}

// zonelessStrings returns the strings of a query, unless it may say itself which zone they are in.
func zonelessStrings(steps plan.Plan) (texts []string) {
	for _, step := range steps {
		for _, in := range step.Inputs() {
			for e := range plan.Walk(in.Expr) {
				if call, isCall := e.(plan.Call); isCall && call.Name == "datetime" && len(call.Args) > 1 {
					return nil
				}
				literal, _ := e.(plan.Literal)
				for v := range (field.Result{Value: semantics.Of(literal.Value)}).Items {
					texts = append(texts, v.Str())
				}
			}
		}
	}
	return texts
}
