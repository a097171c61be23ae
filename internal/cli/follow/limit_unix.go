//go:build unix

package follow

import "syscall"

// openFileLimit is how many files the process may have open. Go has already raised it as far as it can.
func openFileLimit() int {
	limit := syscall.Rlimit{Cur: 256}
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // a failure leaves the lowest usual limit
	return int(min(limit.Cur, maxOpen))
}
