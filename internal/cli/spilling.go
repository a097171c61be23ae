package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime/debug"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/cli/memory"
)

type spillFlags struct {
	memory  memoryBound // 0 until it is given or worked out
	tempDir string
}

func (f *spillFlags) addTo(flags *pflag.FlagSet) {
	flags.Var(&f.memory, "memory", "use disk past this `size`, such as 512MiB")
	flags.Var(once(&f.tempDir), "temp-dir", "the `folder` for what does not fit in memory")
}

// bound has a query spill, so that the whole process stays within the bound.
func (f *spillFlags) bound(q winnow.Query) (winnow.Query, error) {
	if f.memory == 0 {
		f.memory = memoryBound(memory.Bound())
	}
	if f.tempDir != "" { // a mistake should not wait for the first spill
		if info, err := os.Stat(f.tempDir); err != nil {
			return q, fmt.Errorf("--temp-dir: %w", err)
		} else if !info.IsDir() {
			return q, fmt.Errorf("--temp-dir: %s is not a folder", f.tempDir)
		}
	}
	dir := cmp.Or(f.tempDir, memory.TempDir())
	return q.MaxHeldBytes(memory.Held(uint64(f.memory))).SpillTo(dir).MaxSpillBytes(math.MaxInt64), nil
}

// limitRuntime has the collector work harder near the bound. It returns the function that undoes that.
func (f *spillFlags) limitRuntime() (restore func()) {
	const outsideRuntime = 12 << 20 // the program's own code and tables
	before := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(before, int64(f.memory)-outsideRuntime))
	return func() { debug.SetMemoryLimit(before) }
}

// explainBound names the flag in an error of a step that cannot spill.
func (f *spillFlags) explainBound(err error) error {
	if errors.Is(err, winnow.ErrMaxHeldBytes) {
		return fmt.Errorf("%w; or raise --memory, which is %s", err, &f.memory)
	}
	return err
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
