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
		`stats sum(n) as s by key, k | sort s, k desc | offset 3 | limit 20 | select $line, s, key`,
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

func TestATopKOfGroupsNeedsNoRoomForTheirResults(t *testing.T) {
	q := trial.InBatchesOf(winnow.FromBytes(groupsLog(20_000)), 64<<10).Workers(2)
	allocated := func(text string) int {
		return trial.Allocated(func() {
			_, err := trial.Apply(t, q, text).Rows(t.Context())
			require.NoError(t, err)
		})
	}
	const groups = `stats count(), max(n), min(n), sum(n), avg(n) by id | sort count desc`
	assert.Less(t, allocated(groups+` | limit 3`), allocated(groups+` | count > 0 | limit 3`)/2)
}
