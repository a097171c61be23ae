package memory

import (
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// fromRlimits returns what ulimit -v and -d leave. The runtime has reserved much address space before main starts.
func fromRlimits() (uint64, error) {
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0, err
	}
	var mapped, data, other uint64 // in pages
	if _, err := fmt.Sscan(string(statm), &mapped, &other, &other, &other, &other, &data); err != nil {
		return 0, err
	}
	left := uint64(math.MaxUint64)
	for resource, pages := range map[int]uint64{unix.RLIMIT_AS: mapped, unix.RLIMIT_DATA: data} {
		var limit unix.Rlimit
		if err := unix.Getrlimit(resource, &limit); err != nil {
			return 0, err
		}
		left = min(left, limit.Cur-min(limit.Cur, pages*uint64(os.Getpagesize())))
	}
	return left, nil
}

func isWritable(dir string) bool { return unix.Access(dir, unix.W_OK) == nil }
