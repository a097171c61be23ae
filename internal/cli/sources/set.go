// Package sources makes one source of the command's files, URLs and standard
// input. It also tells how far they have been read, and can show their start again.
package sources

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/winnow/winnow/internal/cli/follow"
	"github.com/winnow/winnow/internal/fileset"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/stable"
	"github.com/winnow/winnow/internal/unpack"
	"github.com/winnow/winnow/source"
	"github.com/winnow/winnow/source/httpjson"
	"github.com/winnow/winnow/source/jsonfile"
)

// Stdin is the name that stands for standard input.
const Stdin = "-"

// Options says how inputs are read.
type Options struct {
	Stdin  io.Reader
	Format []source.Option
	Web    []httpjson.Option
	// IsFollowed says that files may yet come, so a folder need have none.
	IsFollowed bool
	// SkipsBadRows says that nobody is shown them, so a run need not find them all.
	SkipsBadRows bool
}

// A Set is a source of the rows of one input after another, to be read once.
type Set struct {
	// AfterEach is called when an input has been read to its end.
	AfterEach func(isRegular bool)
	// OnFailure is told of a file that cannot be read to its end, whose rows so far
	// still count, as do the other inputs. If it is nil, the failure ends the run.
	OnFailure func(error)

	options Options
	inputs  []*member
	current *member

	lock sync.Mutex // guards the inputs, which readers update from any goroutine
	kept int        // bytes kept from the inputs that have ended
}

type member struct {
	name string
	web  source.Source // nil unless it is a URL

	// A regular file can be read again, and its position shows the progress.
	info        fs.FileInfo // when the run began
	start, size int64
	file        *os.File // while it is being read

	// Anything else is counted, and its start kept.
	read  int64
	head  []byte
	ended bool

	hasShownHead atomic.Bool
}

// New returns the set of some files, URLs and Stdin. It touches none of them.
func New(names []string, o Options) *Set {
	s := &Set{options: o}
	for _, name := range names {
		in := &member{name: name}
		if Server(name) != "" {
			in.web = httpjson.Get(strings.TrimSpace(name), append(o.Web, httpjson.Input(o.Format...))...)
		}
		s.inputs = append(s.inputs, in)
	}
	return s
}

// Server returns the start of a URL, up to its port, and "" for any other name.
func Server(name string) string {
	scheme, rest, ok := strings.Cut(strings.ToLower(strings.TrimSpace(name)), "://")
	if !ok || scheme != "http" && scheme != "https" {
		return ""
	}
	return scheme + "://" + rest[:strings.IndexAny(rest+"/", "/?#")]
}

// Stat looks at the files, so that a wrong name fails at once and not after the files before it.
// It also refuses the file that the output goes to, if there is one, which would be read without end.
func (s *Set) Stat(output fs.FileInfo) error {
	if err := s.expand(); err != nil {
		return err
	}
	infos, errs := fileset.Stat(s.names())
	for i, in := range s.inputs {
		info, err := infos[i], errs[i]
		if stdin, isFile := s.options.Stdin.(*os.File); in.name == Stdin && isFile {
			info, err = stdin.Stat()
			in.start, _ = stdin.Seek(0, io.SeekCurrent) // a pipe has no position
		} else if in.name == Stdin || in.web != nil {
			continue
		}
		switch failure, failed := errors.AsType[*fs.PathError](err); {
		case failed:
			return fmt.Errorf("%s: %w", in.label(), failure.Err)
		case os.SameFile(info, output):
			return fmt.Errorf("%s is also the output; write to another file", in.label())
		}
		in.info = info
		in.size = max(0, info.Size()-in.start)
	}
	return nil
}

func (in *member) isRegular() bool { return in.info != nil && in.info.Mode().IsRegular() }

func (in *member) label() string {
	if in.name == Stdin {
		return "stdin"
	}
	return in.name
}

// Prepare takes the fields, as a file does, and says what will be read.
func (s *Set) Prepare(ctx context.Context, offer source.Offer) (scan source.Scan, _ error) {
	for _, in := range s.inputs {
		from := in.web
		if from == nil {
			from = jsonfile.Open([]string{in.label()})
		}
		inner, err := source.Prepare(ctx, from, source.Offer{Keys: offer.Keys})
		if err != nil {
			return scan, err
		}
		inner.Close()
		scan.Took |= inner.Took & source.Fields
		scan.Commands = append(scan.Commands, inner.Commands...)
	}
	return scan, nil
}

// Read hands on the rows of each input in turn. Stat must have been called.
func (s *Set) Read(ctx context.Context, sink source.Sink) error {
	return input.OnCaller(sink, func(own source.Sink) error { return s.readAll(ctx, own) })
}

func (s *Set) readAll(ctx context.Context, sink source.Sink) error {
	input.QuoteLines(sink)
	input.OnFailure(sink, s.survive)
	input.JoinAt(sink, follow.Seams(s.names(), s.options.Format))
	if s.options.SkipsBadRows {
		input.SkipBadRows(sink)
	}
	set := fileset.Set{
		Names: s.names(), Options: s.options.Format, Open: s.openAhead,
		IsRegular: func(i int) bool { return s.inputs[i].isRegular() && s.inputs[i].name != Stdin },
		ReadAlone: func(i int) error { return s.read(ctx, s.inputs[i], sink) },
		Begin:     func(i int) { s.locked(func() { s.current = s.inputs[i] }) },
		End:       func(i int) { s.end(s.inputs[i]) },
	}
	return set.Read(sink)
}

func (s *Set) openAhead(i int) (fileset.File, error) {
	in := s.inputs[i]
	file, err := stable.Open(in.name, in.info)
	if err != nil {
		return nil, err
	}
	s.locked(func() { in.file = file })
	return unpack.NewFile(file), nil
}

func (s *Set) end(in *member) {
	s.locked(func() { in.ended, in.file = true, nil })
	s.AfterEach(in.isRegular())
	s.locked(func() { s.trimHead(in) })
}

func (s *Set) read(ctx context.Context, in *member, sink source.Sink) error {
	if in.web != nil {
		return in.web.Read(ctx, tappedSink{sink, s, in})
	}
	r, done, err := s.open(in)
	if err != nil {
		return s.survive(err)
	}
	defer done()
	if in.isRegular() {
		s.locked(func() { in.file, _ = r.(*os.File) }) // unwrapped, since the workers read a file side by side
		defer s.locked(func() { in.file = nil })
	} else {
		r = tap{r, s, in}
	}
	return jsonfile.Stream(in.label(), r, s.options.Format...).Read(ctx, sink)
}

// survive reports the failure of the current input, or returns it if it must end the run. A reply
// counts only if it is whole, and a syntax error that spoils the only input leaves nothing to save.
func (s *Set) survive(failure error) error {
	_, isSyntax := errors.AsType[*source.RowError](failure)
	if s.OnFailure == nil || s.current.web != nil || isSyntax && len(s.inputs) == 1 {
		return failure
	}
	s.OnFailure(failure)
	return nil
}

func (s *Set) open(in *member) (r io.Reader, done func(), err error) {
	if in.name == Stdin {
		return s.options.Stdin, func() {}, nil
	}
	file, err := stable.Open(in.name, in.info)
	if err != nil {
		return nil, nil, err
	}
	return file, func() { _ = file.Close() }, nil // it is only read
}

func (s *Set) locked(change func()) {
	s.lock.Lock()
	defer s.lock.Unlock()
	change()
}

// Ended reports whether every input has been read to its end.
func (s *Set) Ended() (ended bool) {
	s.locked(func() { ended = s.inputs[len(s.inputs)-1].ended })
	return ended
}

// Progress returns how many bytes have been read, and of how many, or -1. Any goroutine may call it.
func (s *Set) Progress() (read, total int64) {
	s.lock.Lock()
	defer s.lock.Unlock()
	known := true
	for _, in := range s.inputs {
		switch {
		case !in.isRegular():
			known = false
		case in.ended:
			in.read = in.size
		case in.file != nil:
			if at, err := in.file.Seek(0, io.SeekCurrent); err == nil {
				in.read = min(at-in.start, in.size)
			}
		}
		read += in.read
		total += in.size
	}
	if !known {
		total = -1
	}
	return read, total
}
