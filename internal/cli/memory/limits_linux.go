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

// Prepare starts the program again with small threads, if ulimit -v or -d is set. Where Go has linked the C library,
// each thread takes 8 MiB for its stack and 64 MiB for malloc. Nothing uses those, but the limits count them.
func Prepare() {
	const arenas, stackBytes = "MALLOC_ARENA_MAX", 1 << 20
	var stack unix.Rlimit
	if !isLimited(unix.RLIMIT_AS) && !isLimited(unix.RLIMIT_DATA) || os.Getenv(arenas) == "1" || unix.Getrlimit(unix.RLIMIT_STACK, &stack) != nil {
		return
	}
	program, err := os.Executable()
	if err != nil || os.Setenv(arenas, "1") != nil {
		return
	}
	// If any of this fails, the program goes on as it is.
	_ = unix.Setrlimit(unix.RLIMIT_STACK, &unix.Rlimit{Cur: min(stack.Cur, stackBytes), Max: stack.Max})
	_ = unix.Exec(program, os.Args, os.Environ())
	_ = unix.Setrlimit(unix.RLIMIT_STACK, &stack)
}

func isLimited(resource int) bool {
	var limit unix.Rlimit
	return unix.Getrlimit(resource, &limit) == nil && limit.Cur != unix.RLIM_INFINITY
}

func isWritable(dir string) bool { return unix.Access(dir, unix.W_OK) == nil }
