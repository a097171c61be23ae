// Package memory works out how much memory the command may use, and where it keeps the rest.
package memory

import (
	"math"
	"os"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Least is the smallest bound. The runtime and the batches of input need most of it.
const Least = 64 << 20

// Bound returns the default bound, in bytes. The peak may pass it by a quarter.
func Bound() uint64 {
	bound := uint64(math.MaxInt / 2)
	if total, err := memlimit.FromSystem(); err == nil {
		bound = min(bound, total/2) // other programs need the rest
	}
	for _, limit := range []memlimit.Provider{memlimit.FromCgroup, fromRlimits} {
		if allowed, err := limit(); err == nil {
			bound = min(bound, allowed/3*2)
		}
	}
	return max(bound, Least)
}

// Held returns how much of a bound the steps of a query may hold. The rest is for batches, merging and garbage.
func Held(bound uint64) int { return int(min(bound-Least/2, math.MaxInt) / 2) }

// TempDir returns the default folder for what does not fit. Many systems keep /tmp itself in memory, and /var/tmp on disk.
func TempDir() string {
	const onDisk = "/var/tmp"
	if os.Getenv("TMPDIR") == "" && isWritable(onDisk) {
		return onDisk
	}
	return os.TempDir()
}
