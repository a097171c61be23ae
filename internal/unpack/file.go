package unpack

import (
	"io"
	"math"
	"os"
)

// A File is a regular file with its text. It is a fileset.File.
type File struct {
	file *os.File
	text io.Reader
}

// NewFile takes a file that stands at its start, and will close it.
func NewFile(file *os.File) *File { return &File{file, Text(file)} }

// Text returns the reader of what the file holds.
func (f *File) Text() io.Reader { return f.text }

// Again returns a second reader of that, from the start.
func (f *File) Again() io.Reader { return Text(io.NewSectionReader(f.file, 0, math.MaxInt64)) }

// Window returns the most memory that a decoder may take, for the formats in which the file chooses that.
func (f *File) Window() int {
	if t, isPacked := f.text.(*fileText); isPacked && (t.encoding == zstandard || t.encoding == xzipped) {
		return largestWindow
	}
	return 0
}

// EndText leaves the decoder and its buffers to the next file.
func (f *File) EndText() {
	if t, isPacked := f.text.(*fileText); isPacked && t.decoders != nil {
		idleDecoders.Put(t.decoders)
		*t = fileText{}
	}
}

// Close may be called more than once.
func (f *File) Close() {
	f.EndText()
	_ = f.file.Close() // it was only read
}
