package winnowbeam

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/plan"
)

func TestAllowTravelsWithThePlan(t *testing.T) {
	allow := winnow.Allow("user", "note")
	selects, err := winnow.Parse(`tag "t" when exists(user.password) | select user.password as p, $tags`, allow)
	require.NoError(t, err)
	guess, err := winnow.ParseCond(`note == "wrong"`, allow)
	require.NoError(t, err)
	guarded := winnow.FromBytes(nil).Where(winnow.Gt("level", 1), winnow.Not(winnow.Not(guess))).Explain()
	guarded[0].Operation = plan.Where{Cond: plan.Logical{Op: plan.And, Conds: []plan.Expr{guarded[0].Operation.(plan.Where).Cond}}}

	j := newJob(t)
	dotted := j.apply(selects, j.lines(`{"user":"ada","user.password":"x"}`, `{"user":{"password":"y"}}`))
	badForTheHost := j.apply(guarded, j.lines(`{"level":"2","note":"pin"}`, `{"level":2,"note":"pin"}`))
	require.NoError(t, j.run())

	assert.ElementsMatch(t, []string{`{"$tags":[]}`, `{"p":"y","$tags":["t"]}`}, dotted.rows)
	assert.Empty(t, badForTheHost.rows)
	assert.Len(t, badForTheHost.bad, 1, "a wrong guess must not hide the row that is bad")
}
