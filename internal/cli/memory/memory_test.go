package memory

import (
	"errors"
	"math"
	"os"
	"testing"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/stretchr/testify/assert"
)

const mebibyte = 1 << 20

// limitOf returns a limit in MiB, or none if that is 0.
func limitOf(mebibytes uint64) memlimit.Provider {
	if mebibytes == 0 {
		return func() (uint64, error) { return 0, errors.ErrUnsupported }
	}
	return memlimit.Limit(mebibytes * mebibyte)
}

func TestTheTightestLimitSetsTheBound(t *testing.T) {
	for reason, c := range map[string]struct{ asked, system, cgroup, rlimits, want uint64 }{
		"half the machine":           {system: 1200, want: 600},
		"two thirds of a container":  {system: 1200, cgroup: 300, want: 200},
		"a container with no effect": {system: 1200, cgroup: 1200, want: 600},
		"half of what ulimit leaves": {system: 1200, cgroup: 300, rlimits: 240, want: 120},
		"the flag comes first":       {asked: 2000, system: 1200, cgroup: 300, want: 2000},
		"but not before ulimit":      {asked: 2000, system: 1200, rlimits: 240, want: 120},
		"a query needs something":    {system: 1200, rlimits: 1, want: 44},
	} {
		got := choose(Bound(c.asked*mebibyte), limitOf(c.system), limitOf(c.cgroup), limitOf(c.rlimits))
		assert.Equal(t, Bound(c.want*mebibyte), got, reason)
	}
}

func TestEveryBoundLeavesRoomToWork(t *testing.T) {
	none := limitOf(0)
	for _, b := range []Bound{choose(0, none, none, none), choose(0, none, none, limitOf(1)), Choose(0), Choose(Least), Choose(math.MaxInt64)} {
		assert.Positive(t, b.Cores())
		assert.Positive(t, b.LongestRow())
		assert.Greater(t, b.Held(), b.LongestRow())
		assert.Less(t, Bound(b.Held()), b/2)
	}
}

func TestTMPDIRNamesTheFolder(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	assert.Equal(t, os.TempDir(), TempDir())
	t.Setenv("TMPDIR", "")
	assert.DirExists(t, TempDir())
}
