package winnow_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/source"
)

func errorOf[T any](_ T, err error) error { return err }

func TestAMistakeInAStepIsAQueryError(t *testing.T) {
	maps, typo := winnow.From(users()), winnow.Eq("nmae", "Ada")
	endless := winnow.FromSource(source.WithHints(source.Chan(make(chan winnow.Row)), source.Hints{Endless: true}))
	for name, q := range map[string]winnow.Query{
		"schema": maps.WithSchema(customers).Where(typo), "struct": winnow.From(payments()).Where(typo),
		"operand": maps.Where(winnow.Gt("a", true)), "limit": maps.Limit(-1), "sort option": maps.Sort("a", 9),
		"column": maps.Select("a["), "search": maps.Search("a", "b["), "endless": endless.Sort("a"),
	} {
		for _, err := range []error{
			q.Err(), errorOf(q.Rows(ctx)), errorOf(q.Count(ctx)), errorOf(q.First(ctx)), errorOf(q.Hits(ctx)), errorOf(q.PhysicalPlan(ctx)),
			errorOf(winnow.Collect[payment](ctx, q)), errorOf(q.GroupBy("id").Groups(ctx)), errorOf(q.Paginate(1).Next(ctx)), q.WriteJSON(ctx, t.Output()),
		} {
			assert.ErrorAs(t, err, new(*winnow.QueryError), name)
		}
	}
	for _, err := range []error{
		maps.GroupBy().Err(), errorOf(winnow.Collect[payment](ctx, maps.Select("name"))),
		errorOf(winnow.Compile(winnow.Cond{})), errorOf(winnow.Compile(typo, winnow.WithSchema(customers))),
		errorOf(winnow.NewTagger(winnow.Rule{Tag: "t"})), errorOf(winnow.CompileRules([]winnow.Rule{{Tag: "t", When: typo}}, winnow.WithSchema(customers))),
	} {
		assert.ErrorAs(t, err, new(*winnow.QueryError))
	}
	assert.ErrorAs(t, maps.Select("a[").Err(), new(*winnow.SyntaxError))
}

func TestAMistakeInASettingIsNoQueryError(t *testing.T) {
	maps := winnow.From(users())
	for _, err := range []error{
		maps.Workers(0).Err(), maps.MaxHeldBytes(0).Err(), maps.CheckRows().Err(), maps.WriteJSON(ctx, nil), winnow.FromJSON(nil).Err(),
	} {
		require.Error(t, err)
		assert.NotErrorAs(t, err, new(*winnow.QueryError))
	}
}
