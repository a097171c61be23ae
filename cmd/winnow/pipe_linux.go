package main

import (
	"os"
	"syscall"
)

// widen lets a pipe hold 1 MiB, the most that Linux allows by default. With
// 64 KiB, the two ends spend much of their time waking each other.
func widen(pipe *os.File) {
	if conn, err := pipe.SyscallConn(); err == nil {
		// What is no pipe, or may not grow, stays as it is.
		_ = conn.Control(func(fd uintptr) { _, _, _ = syscall.Syscall(syscall.SYS_FCNTL, fd, syscall.F_SETPIPE_SZ, 1<<20) })
	}
}
