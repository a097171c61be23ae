//go:build unix

package follow

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
)

// BenchmarkManyFiles times the start, up to the last row of the last file. It then leaves the files idle for a while.
func BenchmarkManyFiles(b *testing.B) {
	const rowsEach, idle = 10, 2 * time.Second
	for _, count := range []int{1, 1000, 3000, 9000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.Chdir(b.TempDir())
			text, _ := rows(0, rowsEach, 100)
			var names []string
			for n := range count {
				names = append(names, fmt.Sprint("app", n, ".log"))
				require.NoError(b, os.WriteFile(names[n], []byte(text), 0o600))
			}
			for b.Loop() {
				start(b, names, count*rowsEach)()
			}
			before := heapSize()
			defer start(b, names, count*rowsEach)()
			b.ReportMetric(float64(heapSize()-before)/(1<<20), "MiB")
			used := processorTime(b)
			time.Sleep(idle)
			b.ReportMetric(100*float64(processorTime(b)-used)/float64(idle), "%core-idle")
		})
	}
}

// start returns once so many rows have come.
func start(b *testing.B, names []string, wanted int) (stop func()) {
	ctx, cancel := context.WithCancel(b.Context())
	arrived, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for _, err := range winnow.FromSource(New(names, func(err error) { b.Error(err) })).Iter(ctx) {
			if err != nil && ctx.Err() == nil {
				b.Error(err)
			}
			wanted--
			if wanted == 0 {
				close(arrived)
			}
		}
	}()
	select {
	case <-arrived:
	case <-stopped:
	}
	return func() {
		cancel()
		<-stopped
	}
}

func heapSize() int64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return int64(memory.HeapAlloc)
}

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
