package input

import (
	"bufio"
	"bytes"
	"io"
	"slices"

	"github.com/winnow/winnow/internal/cri"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/source"
)

// longestPiece is how much of a file's end is searched for its last line. It holds 16 KiB even if each byte is escaped.
const longestPiece = 128 << 10

// A Seam lies between two files of a container's log, where rotation may have come between the pieces of a line.
// Either file may be read first, so the pieces are read apart from the older one, and the line comes with the newer.
type Seam struct {
	Older, Newer string
	// Open returns the text of one of the two.
	Open func(name string) (io.Reader, io.Closer, error)

	isKnown bool
	pieces  joiner
}

// seams has those that are yet to be met, by the name of the file on either side.
type seams struct{ before, after map[string]*Seam }

// JoinAt changes a run's sink, so that the first inputs of these names are joined.
func JoinAt(to source.Sink, all []*Seam) {
	if own, isOwn := to.(*sink); isOwn {
		own.seams = seams{map[string]*Seam{}, map[string]*Seam{}}
		for _, s := range all {
			own.seams.before[s.Newer], own.seams.after[s.Older] = s, s
		}
	}
}

// attach gives a new feed the pieces that come before it.
func (s seams) attach(f *rawFeed) {
	name := f.input.Name
	if before := s.before[name]; before != nil {
		f.inherit(before.find(f))
	}
	f.seam = s.after[name]
	delete(s.before, name)
	delete(s.after, name)
}

// inherit begins the feed with pieces from another file.
func (f *rawFeed) inherit(pieces *joiner) {
	for i, u := range pieces.streams {
		if u.line > 0 {
			f.caller.lines.streams[i] = unfinished{line: 1, time: u.time, text: bytes.Clone(u.text)}
		}
	}
}

// dropHandedOn forgets the pieces with which the next file begins.
func (f *rawFeed) dropHandedOn() {
	own := &f.caller.lines.streams
	for i := range own {
		if f.seam != nil && own[i].line > 0 && bytes.Equal(own[i].text, f.seam.find(f).streams[i].text) {
			own[i] = unfinished{}
		}
	}
}

// find returns the pieces that the older file leaves unfinished. If a file cannot be read there are none, and its own turn reports that.
func (s *Seam) find(f *rawFeed) *joiner {
	if s.isKnown {
		return &s.pieces
	}
	s.isKnown = true
	r := seamReader{Seam: s, feed: f, lines: newLineReader(f.format.Syntax, f.format.Options)}
	if r.lines.docker != nil {
		r.lines.docker.Shapes = new(scan.Shapes)
	}
	if !r.beginsWithRow() && r.endsWithPiece() {
		r.gather()
	}
	return &s.pieces
}

type seamReader struct {
	*Seam
	feed  *rawFeed
	lines *lineReader
}

func (r *seamReader) parse(line string) (cri.Entry, bool) {
	r.lines.scratch = r.lines.scratch[:0]
	return r.lines.parsePiece(trimLine(line), &r.lines.scratch)
}

// eachLine calls visit for the lines of a file until it returns false, and reports whether it came to the end.
func (r *seamReader) eachLine(name string, fromEnd bool, visit func(line []byte) bool) bool {
	text, closer, err := r.Open(name)
	if err != nil {
		return false
	}
	defer func() { _ = closer.Close() }() // it is only read
	if file, canSeek := text.(io.Seeker); canSeek && fromEnd {
		_, _ = file.Seek(-longestPiece, io.SeekEnd) // a shorter file is read whole
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, longestPiece), r.feed.format.MaxRowBytes)
	for lines.Scan() {
		if !visit(lines.Bytes()) {
			return false
		}
	}
	return lines.Err() == nil
}

// beginsWithRow spares most logs of JSON a second pass over a compressed file.
func (r *seamReader) beginsWithRow() (isRow bool) {
	r.eachLine(r.Newer, false, func(line []byte) bool {
		e, ok := r.parse(string(line))
		_, problem := r.feed.caller.splitter.One(e.Text)
		isRow = ok && !e.IsPartial && problem == nil
		return false
	})
	return isRow
}

func (r *seamReader) endsWithPiece() bool {
	var last []byte
	isWhole := r.eachLine(r.Older, true, func(line []byte) bool {
		last = append(last[:0], line...)
		return true
	})
	e, ok := r.parse(string(last))
	return isWhole && ok && e.IsPartial
}

func (r *seamReader) gather() {
	var pieces joiner
	isWhole := r.eachLine(r.Older, false, func(line []byte) bool {
		e, ok := r.parse(string(line))
		switch stream := slices.Index(streamNames[:], e.Stream); {
		case isBlank(trimLine(string(line))):
		case !ok || stream < 0:
			pieces = joiner{}
		case e.IsPartial:
			pieces.streams[stream].add(e, 1, r.feed.format.MaxRowBytes)
		default:
			pieces.streams[stream] = unfinished{}
		}
		return true
	})
	if isWhole {
		r.pieces = pieces
	}
}

// Follow has a new stream go on with the lines that the one before it left in pieces.
func (s *Stream) Follow(older *Stream) {
	if lines := older.feed.caller.lines; lines != nil && !older.hasFailed && len(older.feed.held) == 0 {
		s.feed.inherit(&lines.joiner)
		lines.joiner = joiner{}
	}
}

// EndBeforeNext is End for a stream that another will Follow.
func (s *Stream) EndBeforeNext() error {
	s.feed.goesOn = true
	return s.End()
}
