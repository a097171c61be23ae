// Package jsonfile reads rows from files of raw JSON.
package jsonfile

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/winnow/winnow/internal/fileset"
	"github.com/winnow/winnow/internal/folder"
	"github.com/winnow/winnow/internal/stable"
	"github.com/winnow/winnow/internal/unpack"
	"github.com/winnow/winnow/source"
)

// Open returns the rows of the files, one file after another. A file may be compressed with
// gzip, zstd, bzip2 or xz, and may be UTF-16 with a byte order mark. A folder stands for the
// files under it that are not hidden, in natural order of their names. The
// files are listed and opened anew by each run, which also reports any errors.
func Open(paths []string, options ...source.Option) source.Source {
	return files{slices.Clone(paths), slices.Clone(options)}
}

type files struct {
	paths   []string
	options []source.Option
}

func (f files) Hints() source.Hints {
	return source.Hints{Repeatable: !slices.ContainsFunc(f.paths, mayBePipe)}
}

func mayBePipe(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// open gives up when ctx ends, since a named pipe waits for its writer.
func open(ctx context.Context, path string) (*os.File, error) {
	if !mayBePipe(path) {
		return os.Open(path)
	}
	var err error
	opened := make(chan *os.File, 1) // a file that nobody takes is closed as garbage
	go func() {
		file, failure := os.Open(path)
		err = failure
		opened <- file
	}()
	select {
	case file := <-opened:
		return file, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Prepare takes the fields: the scanner validates the rest of a row, and decodes none of it.
func (f files) Prepare(_ context.Context, offer source.Offer) (scan source.Scan, _ error) {
	if offer.Keys != nil {
		scan.Took = source.Fields
	}
	for _, path := range f.paths {
		scan.Commands = append(scan.Commands, source.Command{Text: "scan " + path})
	}
	return scan, nil
}

func (f files) Read(ctx context.Context, sink source.Sink) error {
	if len(f.paths) == 0 {
		return errors.New("there are no files to read") // as when a glob matched nothing
	}
	var paths []string
	for _, path := range f.paths {
		inside, err := folder.Expand(path)
		if err != nil {
			return err
		}
		paths = append(paths, inside...)
	}
	atStart, _ := fileset.Stat(paths) // opening a file gives the same error
	set := fileset.Set{
		Names: paths, Options: f.options, Begin: func(int) {}, End: func(int) {},
		IsRegular: func(i int) bool { return atStart[i] != nil && atStart[i].Mode().IsRegular() },
		Open: func(i int) (fileset.File, error) {
			file, err := stable.Open(paths[i], atStart[i])
			if err != nil {
				return nil, err
			}
			return unpack.NewFile(file), nil
		},
		ReadAlone: func(i int) error {
			if i == 0 {
				return f.readAlone(ctx, paths[i], nil, sink) // nothing has been read that a rotation could repeat
			}
			return f.readAlone(ctx, paths[i], atStart[i], sink)
		},
	}
	return set.Read(sink)
}

func (f files) readAlone(ctx context.Context, path string, atStart fs.FileInfo, sink source.Sink) error {
	file, err := open(ctx, path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it is only read
	if err := stable.Unchanged(file, atStart); err != nil {
		return err
	}
	return Stream(path, file, f.options...).Read(ctx, sink)
}

// Stream is like Open for a file that is already open, such as standard input.
// Each run reads on from where r stands.
func Stream(name string, r io.Reader, options ...source.Option) source.Source {
	options = slices.Clone(options)
	return source.Func(func(_ context.Context, sink source.Sink) error {
		if r == nil {
			return errors.New("the reader is nil")
		}
		return sink.JSON(name, unpack.Text(r), options...)
	})
}
