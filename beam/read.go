package winnowbeam

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/winnow/winnow/internal/stable"
	"github.com/winnow/winnow/internal/unpack"
)

func init() {
	register.DoFn3x1[context.Context, string, func(span), error](new(listFn))
	register.Function3x1(readSpan)
	register.Emitter1[span]()
	register.Emitter1[chunk]()
}

// Read returns the text of the files that match a pattern, for [Apply]. Unlike
// textio it cuts only between rows, so it reads every format that the local
// engine does, with the same bad rows, and those have their file and place.
//
// A file may be compressed with gzip, zstd, bzip2 or xz. Several workers share a large one
// if it is not, and if its file system can seek. The program must import that
// file system. A pattern that matches nothing fails the pipeline.
func Read(s beam.Scope, pattern string) beam.PCollection { return read(s, pattern, 32<<20) }

func read(s beam.Scope, pattern string, spanSize int64) beam.PCollection {
	s = s.Scope("winnow.Read")
	spans := beam.ParDo(s, &listFn{SpanSize: spanSize}, beam.Create(s, pattern))
	return beam.ParDo(s, readSpan, beam.Reshuffle(s, spans))
}

// A span is the part of a file that one worker reads: from the first seam at or after Start
// to the first at or after End.
type span struct {
	File       string
	Start, End int64
}

// listFn turns a pattern into spans.
type listFn struct{ SpanSize int64 }

func (f *listFn) ProcessElement(ctx context.Context, pattern string, emit func(span)) error {
	files, err := filesystem.New(ctx, pattern)
	if err != nil {
		return err
	}
	defer files.Close() //nolint:errcheck // it is only read
	names, err := list(ctx, files, pattern)
	if err != nil {
		return fmt.Errorf("listing %q: %w", pattern, err)
	}
	if len(names) == 0 {
		return fmt.Errorf("no file matches %q", pattern)
	}
	canSeek := true // until a file shows otherwise, which spares opening each in a cloud store
	for _, name := range names {
		var start, size int64
		if canSeek {
			size, canSeek = sharedSize(ctx, files, name)
		}
		for ; start+f.SpanSize < size; start += f.SpanSize {
			emit(span{name, start, start + f.SpanSize})
		}
		emit(span{name, start, math.MaxInt64})
	}
	return nil
}

// list takes a local pattern that names a file for that file, as a command would take x[1].json.
func list(ctx context.Context, files filesystem.Interface, pattern string) ([]string, error) {
	if !strings.Contains(pattern, "://") {
		if _, err := os.Stat(pattern); err == nil {
			return []string{pattern}, nil
		}
		if strings.Contains(pattern, "**") {
			return nil, errors.New("for local files, ** would match only one level of folders: write */ for each level")
		}
	}
	return files.List(ctx, pattern)
}

// sharedSize returns 0 for a file that must be read from its start. Any error is left for its reader to meet.
func sharedSize(ctx context.Context, files filesystem.Interface, name string) (size int64, canSeek bool) {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return 0, true // a pipe can be opened only once
	}
	file, err := files.OpenRead(ctx, name)
	if err != nil {
		return 0, false
	}
	defer file.Close() //nolint:errcheck // it is only read
	_, canSeek = file.(io.Seeker)
	if !canSeek {
		return 0, false
	}
	if text, isPlain := unpack.Text(file).(io.Seeker); isPlain {
		size, _ = text.Seek(0, io.SeekEnd)
	}
	return size, true
}

func readSpan(ctx context.Context, s span, emit func(chunk)) error {
	files, err := filesystem.New(ctx, s.File)
	if err != nil {
		return err
	}
	defer files.Close() //nolint:errcheck // it is only read
	file, err := files.OpenRead(ctx, s.File)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it is only read
	text := unpack.Text(file)
	if watched := stable.Watch(text); watched != nil {
		text = watched
	}
	if err := s.cut(text, usualSizes, emit); err != nil {
		return fmt.Errorf("reading %q: %w", s.File, err)
	}
	return nil
}
