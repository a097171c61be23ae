// Package memory works out how much memory the command may use, and where it keeps the rest.
package memory

import (
	"math"
	"os"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Least is the smallest bound that may be asked for.
const Least = 64 << 20

// fixed is what the program, the runtime and a few batches of input take.
const fixed = 40 << 20

// A Bound is in bytes. The peak may pass it by a quarter.
type Bound uint64

// Choose returns the bound for a run. If asked is 0, it goes by the machine.
func Choose(asked Bound) Bound {
	return choose(asked, memlimit.FromSystem, memlimit.FromCgroup, fromRlimits)
}

func choose(asked Bound, system, cgroup, rlimits memlimit.Provider) Bound {
	part := func(limit memlimit.Provider, sixths uint64) Bound {
		allowed, err := limit()
		if err != nil {
			return math.MaxInt / 2
		}
		return Bound(min(allowed/6*sixths, math.MaxInt/2))
	}
	if asked == 0 {
		asked = min(part(system, 3), part(cgroup, 4)) // other programs need the rest
	}
	// Past an rlimit the runtime dies, whatever was asked. That counts the memory which has been given back, too.
	const leastHeld = 2 << 20
	return max(min(asked, part(rlimits, 3)), fixed+2*leastHeld)
}

// Held returns how much the steps of a query may hold. The rest is for batches, merging and garbage.
func (b Bound) Held() int { return int(b-fixed) / 2 }

// Cores returns how many may work at once, since each has batches of its own.
func (b Bound) Cores() int {
	const eachCore = 32 << 20
	return int(b / eachCore)
}

// LongestRow returns how long one row may be. It is copied several times on its way through a sort.
func (b Bound) LongestRow() int { return max(b.Held()/16, 1<<20) }

// TempDir returns the default folder for what does not fit. Many systems keep /tmp itself in memory, and /var/tmp on disk.
func TempDir() string {
	const onDisk = "/var/tmp"
	if os.Getenv("TMPDIR") == "" && isWritable(onDisk) {
		return onDisk
	}
	return os.TempDir()
}
