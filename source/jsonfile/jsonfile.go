// Package jsonfile reads rows from files of raw JSON.
package jsonfile

import (
	"bufio"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/winnow/winnow/source"
)

// Open returns the rows of the files, one file after another. A file may be
// compressed with gzip, and may be UTF-16 with a byte order mark. The files are
// opened anew by each run, which also reports any errors.
func Open(paths []string, options ...source.Option) source.Source {
	return files{slices.Clone(paths), slices.Clone(options)}
}

type files struct {
	paths   []string
	options []source.Option
}

func (f files) Hints() source.Hints {
	return source.Hints{Repeatable: !slices.ContainsFunc(f.paths, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && !info.Mode().IsRegular() // a pipe, say
	})}
}

func (f files) Read(ctx context.Context, sink source.Sink) error {
	for _, path := range f.paths {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		err = Stream(path, file, f.options...).Read(ctx, sink)
		_ = file.Close() // it was only read
		if err != nil {
			return err
		}
	}
	return nil
}

// Stream is like Open for a file that is already open, such as standard input.
// Each run reads on from where r stands.
func Stream(name string, r io.Reader, options ...source.Option) source.Source {
	return stream{name, r, slices.Clone(options)}
}

type stream struct {
	name    string
	reader  io.Reader
	options []source.Option
}

func (s stream) Read(_ context.Context, sink source.Sink) error {
	if isPlainFile(s.reader) {
		return sink.JSON(s.name, s.reader, s.options...) // a file is read faster than a stream
	}
	return sink.JSON(s.name, &decoder{from: s.reader}, s.options...)
}

// The first bytes of a file that must be decoded.
const gzipMark, littleEndianMark, bigEndianMark = "\x1F\x8B", "\xFF\xFE", "\xFE\xFF"

func isPlainFile(r io.Reader) bool {
	file, ok := r.(*os.File)
	if !ok {
		return false
	}
	var first [2]byte
	_, err := file.ReadAt(first[:], 0) // fails on a pipe or a terminal
	return err == nil && !slices.Contains([]string{gzipMark, littleEndianMark, bigEndianMark}, string(first[:]))
}

// A decoder gives a file's text as UTF-8. It looks at the file only when first
// read, where a run can give up waiting.
type decoder struct {
	from, text io.Reader
}

func (d *decoder) Read(p []byte) (n int, err error) {
	if d.text == nil {
		if d.text, err = decoded(d.from, true); err != nil {
			return 0, err
		}
	}
	return d.text.Read(p)
}

// Unwrap lets a run that has ended interrupt a blocked Read.
func (d *decoder) Unwrap() io.Reader { return d.from }

func decoded(r io.Reader, mayBeCompressed bool) (io.Reader, error) {
	buffered := bufio.NewReader(r) // large reads go past its buffer
	first, err := buffered.Peek(2)
	switch mark := string(first); {
	case mark == gzipMark && mayBeCompressed:
		if r, err = gzip.NewReader(buffered); err != nil {
			return nil, fmt.Errorf("the gzip header: %w", err)
		}
		return decoded(r, false)
	case mark == littleEndianMark || mark == bigEndianMark:
		return transform.NewReader(buffered, unicode.BOMOverride(transform.Nop)), nil
	}
	if err == io.EOF { //nolint:errorlint // a reader must not wrap it
		err = nil
	}
	return buffered, err
}
