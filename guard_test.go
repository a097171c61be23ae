package winnow_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/schema"
	"github.com/winnow/winnow/source"
)

// A watchedNote counts how often it is read.
type watchedNote struct{ reads *atomic.Int64 }

func (n watchedNote) MarshalJSON() ([]byte, error) {
	n.reads.Add(1)
	return []byte(`{"text":"pin=4711","n":1,"list":[1]}`), nil
}

type tenantRow struct {
	ACL  []string    `json:"acl"`
	Note watchedNote `json:"note"`
}

// tenants has rows of which the first third are another tenant's, and counts the reads of each tenant's notes.
type tenants struct {
	structs      []tenantRow
	maps         []winnow.Row
	mine, others atomic.Int64
}

const tenantRows = 300

func newTenants() *tenants {
	all := new(tenants)
	for i := range tenantRows {
		row := tenantRow{[]string{"me"}, watchedNote{&all.mine}}
		if i < tenantRows/3 {
			row = tenantRow{[]string{"other"}, watchedNote{&all.others}}
		}
		all.structs = append(all.structs, row)
		all.maps = append(all.maps, winnow.Row{"acl": row.ACL, "note": row.Note})
	}
	return all
}

func (all *tenants) inputs() map[string]winnow.Query {
	return map[string]winnow.Query{
		"maps":             winnow.From(all.maps),
		"structs":          winnow.From(all.structs),
		"index":            winnow.NewIndex(all.maps).Query(),
		"index of structs": winnow.NewIndex(all.structs).Query(),
		"source": winnow.FromSource(source.Func(func(_ context.Context, sink source.Sink) (err error) {
			for i := 0; i < len(all.maps) && err == nil; i++ {
				err = sink.Row(all.maps[i])
			}
			return err
		})),
	}
}

func (all *tenants) assertOnlyMineWereRead(t *testing.T, name string) {
	t.Helper()
	assert.Zero(t, all.others.Swap(0), name)
	assert.Positive(t, all.mine.Swap(0), name)
}

// isMine costs more than any simple test, so it would run last if it could.
var isMine = winnow.Any("acl", winnow.Matches(".", "^me$"))

func TestUntrustedStepsReadNoDroppedRow(t *testing.T) {
	all := newTenants()
	hosts := map[string]func(winnow.Query) winnow.Query{
		"any":     func(q winnow.Query) winnow.Query { return q.Where(isMine) },
		"recheck": func(q winnow.Query) winnow.Query { return q.Where(winnow.Eq("acl", []string{"me"})) },
		"offset":  func(q winnow.Query) winnow.Query { return q.Offset(tenantRows / 3) },
		"search":  func(q winnow.Query) winnow.Query { return q.Apply(untrusted(t, `search "me" in acl`, "acl")) },
		"limit":   func(q winnow.Query) winnow.Query { return q.Sort("acl").Limit(tenantRows / 2) },
	}
	for _, text := range []string{
		`note.text matches "^pin=4"`, `note.n > 0 | note.n < 5`, `not exists(note.x)`, `any(note.list, . == 1)`,
		`sort note.n`, `sort note.n | limit 3`, `select note.n, text(note) as t`, `distinct note.n`, `stats sum(note.n) by note.text`,
		`search "pin" in note.text`, `tag "a" when note.n == 1, "b" when note.n == 2, "c" when note.n == 3`,
	} {
		steps := untrusted(t, text, "note")
		for host, filter := range hosts {
			for input, q := range all.inputs() {
				for _, workers := range []int{1, 3} {
					name := fmt.Sprintf("%s | %s, on %s with %d workers", host, text, input, workers)
					_, err := filter(q).Apply(steps).Workers(workers).Count(ctx)
					require.NoError(t, err, name)
					all.assertOnlyMineWereRead(t, name)
				}
			}
		}
	}
}

func TestAnUntrustedConditionWaitsForWhatIsWrittenBeforeIt(t *testing.T) {
	all := newTenants()
	theirs := untrustedCond(t, `note.n == 1`, "note")
	for shape, cond := range map[string]winnow.Cond{
		"and":           winnow.And(isMine, theirs),
		"or":            winnow.Or(winnow.Not(isMine), theirs),
		"not":           winnow.And(isMine, winnow.Not(theirs)),
		"nested":        winnow.And(isMine, winnow.And(theirs, winnow.Exists("acl"))),
		"nested or":     winnow.And(isMine, winnow.Or(theirs, winnow.IsNull("acl"))),
		"inside any":    winnow.Any(".", winnow.And(isMine, theirs)),
		"around any":    winnow.And(isMine, winnow.Any(".", theirs)),
		"another text":  winnow.And(untrustedCond(t, `any(acl, . matches "^me$")`, "acl"), theirs),
		"ignoring case": winnow.And(isMine, theirs).IgnoreCase(),
	} {
		// Enough rules for the rule index to look for what they need.
		rules := []winnow.Rule{{Tag: "a", When: cond}, {Tag: "b", When: cond}, {Tag: "c", When: cond}}
		for input, q := range all.inputs() {
			q = q.WithSchema(schema.Any())
			for _, q := range []winnow.Query{q.Where(cond), q.Tag(rules...)} {
				_, err := q.Count(ctx)
				require.NoError(t, err)
				all.assertOnlyMineWereRead(t, shape+" on "+input)
			}
		}
		filter, err := winnow.Compile(cond)
		require.NoError(t, err)
		tagger, err := winnow.NewTagger(rules...)
		require.NoError(t, err)
		for _, row := range all.maps {
			_, err = filter.Match(row)
			require.NoError(t, err)
			_, err = tagger.Tags(row)
			require.NoError(t, err)
		}
		all.assertOnlyMineWereRead(t, shape+" on single events")
	}
}

func TestUntrustedTextWaitsForAFuncOnEveryPage(t *testing.T) {
	all := newTenants()
	mine := winnow.Func(func(row winnow.Row) bool { return row["acl"].([]string)[0] == "me" })
	for _, q := range []winnow.Query{winnow.From(all.maps), winnow.NewIndex(all.maps).Query()} {
		pager := q.Where(mine).Apply(untrusted(t, `note.n == 1 | sort note.text`, "note")).Paginate(10)
		for range 3 {
			page, err := pager.Next(ctx)
			require.NoError(t, err)
			assert.Len(t, page, 10)
		}
		total, err := pager.Total(ctx)
		require.NoError(t, err)
		assert.Equal(t, tenantRows*2/3, total)
		all.assertOnlyMineWereRead(t, "pages")
	}
}

func TestOnlyUnguardedStepsGetColumns(t *testing.T) {
	rows := newTenants().maps
	steps := untrusted(t, `note.n == 1 | any(note.list, . == 1) | sort note.text`, "note")

	index := winnow.NewIndex(rows)
	_, err := index.Query().Where(isMine).Apply(steps).Rows(ctx)
	require.NoError(t, err)
	assert.Equal(t, []string{"any(acl)", "any(acl) ."}, index.Stats().Columns)

	index = winnow.NewIndex(rows)
	_, err = index.Query().Apply(steps).Rows(ctx)
	require.NoError(t, err)
	assert.Subset(t, index.Stats().Columns, []string{"note.n under note", "any(note.list under note)", "sort note.text under note"})
}

func TestARowThatIsBadForTheHostIsBadWhateverUntrustedTextSays(t *testing.T) {
	q := winnow.FromBytes([]byte(`{"level":"2","note":"pin"}`))
	mine := winnow.Gt("level", 1)
	want := trial.Transcript(t, q.Where(mine), "")
	require.Contains(t, want, "bad line 1")
	for _, guess := range []string{`note == "pin"`, `note == "wrong"`, `number(note) == 1`} {
		theirs := untrustedCond(t, guess, "note")
		assert.Equal(t, want, trial.Transcript(t, q.Where(mine).Where(theirs), ""), guess)
		assert.Equal(t, want, trial.Transcript(t, q.Where(winnow.Or(mine, theirs)), ""), guess)
		assert.Empty(t, trial.Transcript(t, q.Where(mine).Where(winnow.Exists("other"), theirs), ""), "the host's own tests are one and")
		assert.Empty(t, trial.Transcript(t, q.Where(mine, theirs, winnow.Exists("other")), ""), "so are those after the text")
	}
	oneAnd := untrusted(t, `number(note) == 1 | note == "wrong"`, "note")
	assert.Empty(t, trial.Transcript(t, q.Where(winnow.Exists("level")).Apply(oneAnd), ""), "and the steps of one text")
}

// An offerRecorder is a source with no rows that notes what it is asked to do.
type offerRecorder struct {
	source.Func
	offer source.Offer
}

func (r *offerRecorder) Prepare(_ context.Context, offer source.Offer) (source.Scan, error) {
	r.offer = offer
	return source.Scan{}, nil
}

func (r *offerRecorder) String() string {
	var parts []string
	for _, c := range r.offer.Filter {
		parts = append(parts, string(c.Field)+string(c.Op))
	}
	for _, key := range r.offer.Sort {
		parts = append(parts, "sort "+string(key.Field))
	}
	return fmt.Sprintf("%s; limit %d; keys %v", strings.Join(parts, ", "), r.offer.Limit, r.offer.Keys)
}

func TestASourceIsOfferedNothingGuardedOrRestricted(t *testing.T) {
	for _, c := range []struct{ host, text, want string }{
		{`owner == 1`, `note == 1 | select note`, "owner==, func; limit 0; keys []"},
		{`owner == 1`, `sort note | limit 5`, "owner==; limit 0; keys []"},
		{`owner == 1 | sort id`, `sort note | limit 5`, "owner==; limit 0; keys []"},
		{`owner == 1`, `select note | sort note`, "owner==; limit 0; keys []"},
		{`owner == 1 | sort id`, `limit 5`, "owner==, sort id; limit 5; keys []"},
		{``, `note == 1 | select note as n | sort n | limit 5`, "note==, sort note; limit 5; keys [note]"},
		{``, `note.a == 1 | sort note.a | select note.a`, "func; limit 0; keys [note]"},
		{``, `user.id == 1 | sort user.id`, "user.id==, sort user.id; limit 0; keys []"},
	} {
		recorder := &offerRecorder{Func: func(context.Context, source.Sink) error { return nil }}
		host, err := plan.Parse(c.host)
		require.NoError(t, err)
		_, err = winnow.FromSource(recorder).Apply(host).Apply(untrusted(t, c.text, "note", "user.id")).Rows(ctx)
		require.NoError(t, err)
		assert.Equal(t, c.want, recorder.String(), c)
	}
}
