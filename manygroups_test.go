package winnow_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/trial"
)

// groupsLog has keys of every form, and equal ones that are spelled differently.
func groupsLog(rows int) (text []byte) {
	for i := range rows {
		n := i * 7919 % 2003
		key := []string{
			fmt.Sprint(n), fmt.Sprint(n, ".0"), fmt.Sprintf(`"%d"`, n), fmt.Sprintf(`"\u0000%d"`, n), `""`, "null",
			fmt.Sprintf(`"%s%d"`, strings.Repeat("long", 70), n), fmt.Sprintf(`["%d",%d]`, n, n), fmt.Sprintf(`{"a":%d}`, n),
		}[i%9]
		text = fmt.Appendf(text, `{"id":"u%d","key":%s,"k":"k%d","n":%d.5,"mixed":%s}`+"\n", i*31%(rows-500), key, i%3, i%50, []string{"1", `"2026-03-01"`}[i/(rows-3)])
	}
	return text
}

// One worker keeps so few groups in one table.
func TestManyGroupsGiveTheAnswerOfOneTable(t *testing.T) {
	log, dir := groupsLog(6000), t.TempDir()
	for _, text := range []string{
		`stats count(), sum(n), first(n), last(id) by key`,
		`stats list_distinct(k), count_distinct(n), median(n) by k, key`,
		`stats count(), max(n) by id, key, k`,
		`count by id | sort count desc | limit 7`,
		`stats sum(n) as s by key, k | sort s, k desc | offset 3 | limit 20 | select s, key`,
		`stats sum(n) as s by id | sort s desc | limit 5 | select id + 1`,
		`stats max(mixed) by id | sort id | limit 3`,
		`count by key | sort key | limit 3`,
		`count by id | sort count | limit 0`,
	} {
		want := trial.Transcript(t, winnow.FromBytes(log).Workers(1), text)
		batched := trial.InBatchesOf(winnow.FromBytes(log), 16<<10).Workers(3)
		for name, q := range map[string]winnow.Query{
			"in memory": batched,
			"bounded":   batched.MaxHeldBytes(1 << 30),
			"spilled":   batched.MaxHeldBytes(100 << 10).SpillTo(dir),
		} {
			assert.Equal(t, want, trial.Transcript(t, q, text), "%s, %s", text, name)
		}
	}
}

// The first rows repeat enough to be aggregated, and the rest then wait as entries.
func TestGroupsThatRepeatAndThenStopRepeating(t *testing.T) {
	var log []byte
	long := strings.Repeat("x", 200)
	for i := range 12_000 {
		log = fmt.Appendf(log, `{"id":["%s%d"],"n":1}`+"\n"+`{"id":"%[1]s%[2]d","n":1}`+"\n"+`{"id":%[2]d,"n":1}`+"\n", long, i%300)
	}
	for i := range 80_000 {
		log = fmt.Appendf(log, `{"id":%d,"n":100}`+"\n", i)
	}
	q := winnow.FromBytes(log).Workers(2)
	assert.Equal(t, `{"id":0,"sum":140}`+"\n"+`{"id":1,"sum":140}`, trial.Transcript(t, q, `stats sum(n) as sum by id | sort sum desc | limit 2`))
	assert.Equal(t, `{"id":"`+long+`0","count":80}`, trial.Transcript(t, q, `count by id | sort count desc | limit 1`))
	assert.Equal(t, `{"count":80300,"n":8036000}`, trial.Transcript(t, q, `stats sum(n) as n by id | stats count(), sum(n) as n`))
}

func TestATopKOfGroupsNeedsNoRoomForTheirResults(t *testing.T) {
	q := trial.InBatchesOf(winnow.FromBytes(groupsLog(20_000)), 64<<10).Workers(2)
	allocated := func(text string) int {
		return trial.Allocated(func() {
			_, err := trial.Apply(t, q, text).Rows(t.Context())
			require.NoError(t, err)
		})
	}
	const groups = `stats count(), max(n), min(n), sum(n), avg(n) by id | sort count desc`
	assert.Less(t, allocated(groups+` | limit 3`), allocated(groups+` | count > 0 | limit 3`)*3/4)
}

func TestRepeatsOfLongValuesAreNotHeldForADistinctCount(t *testing.T) {
	long := strings.Repeat("x", 10<<10)
	for name, c := range map[string]struct{ short, long int }{"all long": {0, 70}, "one long": {5000, 1}} {
		var rows []winnow.Row
		for i := range c.short {
			rows = append(rows, winnow.Row{"s": fmt.Sprint(i)})
		}
		for i := range c.long {
			rows = append(rows, winnow.Row{"s": fmt.Sprint(long, i)})
		}
		for i := range 2000 {
			rows = append(rows, rows[c.short+i%c.long])
		}
		for _, workers := range []int{1, 3} {
			q := winnow.From(rows).Workers(workers).MaxHeldBytes(5 << 20)
			assert.Equal(t, fmt.Sprintf(`{"n":%d}`, c.short+c.long), trial.Transcript(t, q, `stats count_distinct(s) as n`), name)
		}
	}
}

func TestEntriesThatWaitForTheirGroupsDoNotFailARun(t *testing.T) {
	var log []byte
	for i := range 60_000 {
		log = fmt.Appendf(log, `{"id":%d}`+"\n", i%3000)
	}
	for _, workers := range []int{1, 2} {
		q := trial.InBatchesOf(winnow.FromBytes(log), 64<<10).Workers(workers).MaxHeldBytes(1 << 20)
		assert.Equal(t, `{"groups":3000,"rows":60000}`, trial.Transcript(t, q, `count by id | stats count() as groups, sum(count) as rows`), workers)
	}
}
