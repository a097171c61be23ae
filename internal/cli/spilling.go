package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/cli/memory"
	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/spill"
)

type spillFlags struct {
	memory  memoryBound // as it was given, or 0
	tempDir string

	bound    memory.Bound
	inParams int // bytes that tables and lists take
}

func (f *spillFlags) addTo(flags *pflag.FlagSet) {
	flags.Var(&f.memory, "memory", "use disk past this `size`, such as 512MiB")
	flags.Var(once(&f.tempDir), "temp-dir", "the `folder` for what does not fit in memory")
}

// limitRuntime chooses the bound, and has the collector work harder near it. It returns the function that undoes that.
func (f *spillFlags) limitRuntime() (restore func()) {
	const outsideRuntime = 12 << 20 // the program's own code and tables
	f.bound = memory.Choose(memory.Bound(f.memory))
	bytes, cores := debug.SetMemoryLimit(-1), runtime.GOMAXPROCS(0)
	debug.SetMemoryLimit(min(bytes, int64(f.bound)-outsideRuntime))
	if cores > f.bound.Cores() {
		runtime.GOMAXPROCS(f.bound.Cores())
	}
	return func() {
		debug.SetMemoryLimit(bytes)
		if cores > f.bound.Cores() {
			runtime.GOMAXPROCS(cores)
		}
	}
}

// spilling has a query keep the whole process within the bound.
func (f *spillFlags) spilling(q winnow.Query) winnow.Query {
	return f.withLongestRow(q).MaxHeldBytes(f.bound.Held() - f.inParams).SpillTo(f.spillDir()).MaxSpillBytes(math.MaxInt64)
}

func (f *spillFlags) withLongestRow(q winnow.Query) winnow.Query {
	return exec.WithLongestRow(q, f.bound.LongestRow()).(winnow.Query)
}

func (f *spillFlags) spillDir() string { return cmp.Or(f.tempDir, memory.TempDir()) }

// checkTempDir keeps a mistake from waiting for the first spill.
func (f *spillFlags) checkTempDir() error {
	if f.tempDir == "" {
		return nil
	}
	file, err := spill.Nameless(f.tempDir)
	if err != nil {
		return fmt.Errorf("--temp-dir: no file can be made in %q: %w", f.tempDir, spill.Cause(err))
	}
	return file.Close()
}

// holdParam charges for some text of a table or a list, which cannot spill. Those may take three quarters of what a query may hold.
func (f *spillFlags) holdParam(bytes, rows int) error {
	const eachRow = 160 // its value, and its place in a hash table
	f.inParams += bytes + rows*eachRow
	if f.inParams > f.bound.Held()/4*3 {
		return fmt.Errorf("%w: a table or a list must fit whole; leave out the rows and fields that are not needed", winnow.ErrMaxHeldBytes)
	}
	return nil
}

// explainBound names the flag that would help with an error.
func (f *spillFlags) explainBound(err error) error {
	bound := humanize.IBytes(uint64(f.bound))
	switch {
	case errors.Is(err, spill.ErrDisk):
		return fmt.Errorf("%w; make room there, or name another folder with --temp-dir", err)
	case !errors.Is(err, winnow.ErrMaxHeldBytes):
		return err
	case f.bound < memory.Choose(math.MaxUint64):
		return fmt.Errorf("%w; or raise --memory, which is %s", err, bound)
	}
	return fmt.Errorf("%w; or raise ulimit -v and -d, which leave %s", err, bound)
}

// A memoryBound is a flag in bytes.
type memoryBound uint64

func (b *memoryBound) String() string { return humanize.IBytes(uint64(*b)) }
func (*memoryBound) Type() string     { return "size" }

func (b *memoryBound) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	if err != nil || size < memory.Least || size > math.MaxInt64 {
		return fmt.Errorf("it takes a size of %s or more, such as 512MiB or 2GB", humanize.IBytes(memory.Least))
	}
	*b = memoryBound(size)
	return nil
}
