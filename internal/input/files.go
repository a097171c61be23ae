package input

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/winnow/winnow/internal/fileset"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/internal/schedule"
)

// roomEach is how much a worker may keep of files whose turn has not come.
const roomEach = 4 << 20

// A filesFeed takes several files through a run. Each has a rawFeed of its own, and all share the workers.
// A failure to open or read a file travels with a batch, so it is reported only in its turn.
type filesFeed struct {
	*fileset.Set
	run     *pipeline.Run
	format  format.Format
	at      *envelope
	between seams
	open    []*fileFeed // by the number of the input, from its first batch until its last is collected
	before  int64       // how much text the caller's goroutine has read by itself
	readers atomic.Int32

	buffers   spares[[]byte]
	splitters spares[*scan.Splitter]
}

// spares keeps things for any goroutine to use again.
type spares[T any] struct {
	lock sync.Mutex
	all  []T
}

// take returns the latest, or else the zero value.
func (s *spares[T]) take() (spare T) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if last := len(s.all) - 1; last >= 0 {
		spare, s.all = s.all[last], s.all[:last]
	}
	return spare
}

func (s *spares[T]) put(spare T) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.all = append(s.all, spare)
}

type fileFeed struct {
	*rawFeed
	file      fileset.File // nil if it could not be opened
	openErr   error
	hasBegun  bool
	hasFailed atomic.Bool // the rest of its text is passed over
	again     rereader
}

// Files makes the sink a fileset.Sink.
func (k *sink) Files(set *fileset.Set, from, to int) error {
	options, err := k.newFormat(set.Options)
	if k.err = cmp.Or(k.err, err); k.err != nil {
		return k.err
	}
	s := &filesFeed{Set: set, run: k.caller.Run, format: options, at: newEnvelope(options), between: k.seams, open: make([]*fileFeed, to)}
	adopt(s.run, options)
	s.readers.Store(int32(min(s.run.WorkerCount(), to))) //nolint:gosec // no list of files is that long
	defer func() {
		for _, f := range s.open[from:] {
			f.close()
		}
	}()
	k.err = s.feed(from, to)
	return k.err
}

func (s *filesFeed) feed(from, to int) error {
	r, c, learned := s.run, new(chunk), new(shapes)
	for ; from < to; from++ {
		f := s.openFile(from)
		s.begin(from)
		f.caller.use(learned)
		more, err := false, f.openErr
		if err == nil {
			more, err = f.feedAlone(c)
		}
		s.before += f.offset
		if more {
			break
		}
		if err := s.end(from, f.conclude(err)); err != nil {
			return err
		}
	}
	if from == to {
		return nil
	}
	room := roomEach * r.WorkerCount()
	if r.MaxHeldBytes > 0 {
		room = min(room, max(r.MaxHeldBytes/4, room/4))
	}
	several := schedule.Several{From: from, To: to, Workers: r.WorkerCount(), Readers: &s.readers, Room: room, Usual: chunkSize}
	return schedule.SideBySide(r.Ctx, several, &r.Halted, func() schedule.Part[shapes] { return &fileBatch{files: s} })
}

func (s *filesFeed) openFile(i int) *fileFeed {
	file, err := s.Open(i)
	var from stream = new(memory)
	f := new(fileFeed)
	if err != nil {
		f.openErr = inputFailure{err}
	} else {
		f.file, from = file, newReader(file.Text())
		s.allowFor(file.Window())
	}
	f.rawFeed = newAdoptedFeed(s.run, s.Names[i], from, s.format, s.at)
	f.before = s.before
	if spare := s.splitters.take(); spare != nil {
		spare.Restart(scan.Layout{}, 0)
		spare.CanWait, f.caller.splitter = f.caller.splitter.CanWait, spare
		f.caller.use(&f.shapes)
	}
	f.setLayout(f.caller.splitter.Layout())
	s.open[i] = f
	return f
}

// allowFor reads fewer files at once if their decoders could take much of the memory that the run may hold.
func (s *filesFeed) allowFor(window int) {
	if window > 0 && s.run.MaxHeldBytes > 0 {
		most := max(s.run.MaxHeldBytes/2/window, 1)
		s.readers.Store(int32(min(int(s.readers.Load()), most))) //nolint:gosec // it only falls
	}
}

func (s *filesFeed) begin(i int) {
	if f := s.open[i]; !f.hasBegun {
		f.hasBegun = true
		s.Begin(i)
		if f.openErr == nil {
			s.between.attach(f.rawFeed)
		}
	}
}

// end closes a file, and returns the error that ends the run, if there is one.
func (s *filesFeed) end(i int, err error) error {
	s.open[i].close()
	s.splitters.put(s.open[i].caller.splitter)
	s.open[i] = nil
	if err == nil {
		s.End(i)
	}
	return err
}

func (f *fileFeed) close() {
	if f != nil && f.file != nil {
		f.file.Close()
	}
}

func (s *filesFeed) giveBack(c *chunk) {
	if c.buffer != nil {
		s.buffers.put(c.buffer)
		c.buffer = nil
	}
}

// A fileBatch is a rawBatch that goes from file to file.
type fileBatch struct {
	rawBatch
	files  *filesFeed
	number int // of its file
	isLast bool
	seams  []byte // stands for the text, once that has been given up
	most   int    // that its partial state has kept
}

func (b *fileBatch) Work(ctx context.Context, turn *schedule.Turn, own *shapes) (size int) {
	f, isNew := b.files.open[turn.Input], false
	if f == nil {
		f, isNew = b.files.openFile(turn.Input), true
	}
	if b.Worker == nil {
		b.rawWorker = f.newWorker(b.files.run.NewWorker())
	}
	b.feed, b.number, b.chunk = f.rawFeed, turn.Input, chunk{}
	b.isLast = f.openErr != nil || f.hasFailed.Load()
	if b.isLast || isNew && f.file.Window() > 0 { // such a file may have to wait for a reader
		turn.Pass(!b.isLast)
		return 0
	}
	b.buffer, b.splitter.CanWait = b.files.buffers.take(), !f.from.mayWait()
	b.isLast = !b.Fetch(ctx)
	b.beginsInput = b.offset == 0
	if b.isLast && b.beginsInput {
		f.close()
	} else if b.isLast {
		f.file.EndText()
	}
	if b.beginsInput && !b.isLast {
		defer turn.Pass(true) // the next chunk needs the layout of this one
	} else {
		turn.Pass(!b.isLast)
	}
	b.rawBatch.Work(own)
	return b.settle(f, turn.IsAhead)
}

// settle readies a batch to wait for its turn, and returns its size.
func (b *fileBatch) settle(f *fileFeed, isAhead bool) int {
	const overhead = 24 << 10 // mostly the scanner's
	kept, isStandalone := b.Kept()
	b.most = max(b.most, kept)
	if b.lines == nil && b.start < len(b.text) && b.Err == nil && (isAhead || b.beginsInput) {
		if !b.isLast {
			f.setLayout(b.splitter.Layout().WithoutLongRows()) // the caller's goroutine cannot say yet
		}
		if isStandalone && !b.isLong {
			b.keepOnlySeams(f)
		}
	}
	return overhead + b.most + cap(b.buffer) + cap(b.seams)
}

func (b *fileBatch) Collect() (err error) {
	s, f := b.files, b.files.open[b.number]
	s.begin(b.number)
	if !f.hasFailed.Load() {
		if err = f.openErr; err == nil && (b.text != "" || b.err != nil) {
			err = b.rawBatch.Collect()
		}
		if err != nil || b.isLast {
			f.hasFailed.Store(err != nil)
			err = f.conclude(err)
		}
	}
	f.release(&b.chunk)
	s.giveBack(&b.chunk)
	if b.isLast {
		return s.end(b.number, err)
	}
	return err
}
