package cli

import (
	"context"
	"io"
	"os"
	"sync"
	"syscall"
	"time"
	"unsafe"
)

const readerInterval = 100 * time.Millisecond

// whileRead returns a context that ends with EPIPE once a pipe has lost its reader.
// A write would tell, but a quiet log may not bring one for hours.
func whileRead(ctx context.Context, output io.Writer) (_ context.Context, stop func()) {
	pipe, isFile := output.(*os.File)
	if !isFile {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		for !hasLostReader(pipe) {
			select {
			case <-ctx.Done():
				return
			case <-time.After(readerInterval):
			}
		}
		cancel(syscall.EPIPE)
	})
	return ctx, func() { cancel(nil); watching.Wait() }
}

func hasLostReader(pipe *os.File) bool {
	const pollErr, pollHup = 0x8, 0x10
	var poll struct {
		fd             int32
		wanted, events int16
	}
	if conn, err := pipe.SyscallConn(); err == nil {
		// A failure leaves no events, and the next write to find out.
		_ = conn.Control(func(fd uintptr) {
			poll.fd = int32(fd)
			var noWait syscall.Timespec
			_, _, _ = syscall.Syscall6(syscall.SYS_PPOLL, uintptr(unsafe.Pointer(&poll)), 1, uintptr(unsafe.Pointer(&noWait)), 0, 0, 0)
		})
	}
	return poll.events&(pollErr|pollHup) != 0
}
