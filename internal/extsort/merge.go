package extsort

import (
	"bytes"
	"cmp"
	"slices"
	"sort"

	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/spill"
)

// A merge cuts several runs at one key after another. The records below a cut make a batch, which a
// worker sorts. So little is left for one goroutine to do, where a heap would need it for every record.
type merge struct {
	readers []*reader // that have records left, in the order of their runs, which breaks ties
	cut     []byte    // the latest
}

func newMerge(runs []run) *merge {
	m := new(merge)
	for _, r := range runs {
		m.readers = append(m.readers, &reader{file: r.File, starts: []int{0}})
	}
	return m
}

func (m *merge) fill(b *Batch, together func(key, next []byte) bool) (more bool) {
	for b.Err = m.load(); b.Err == nil && len(m.readers) > 0 && len(b.data) < batchBytes/2; b.Err = m.load() {
		m.takeSome(b)
	}
	for i := 0; together != nil && i < len(m.readers); i++ {
		for r := m.readers[i]; b.Err == nil && r.len() > 0 && together(m.cut, r.key(0)); b.Err = r.load() {
			r.take(b, 1)
		}
	}
	if b.Err = cmp.Or(b.Err, m.load()); b.Err != nil {
		b.data, b.count = b.data[:0], 0
	}
	b.size = len(b.data)
	return b.Err == nil && len(m.readers) > 0
}

// load leaves only readers that have some records at hand.
func (m *merge) load() error {
	for _, r := range m.readers {
		if err := r.load(); err != nil {
			return err
		}
	}
	m.readers = slices.DeleteFunc(m.readers, func(r *reader) bool { return r.len() == 0 })
	return nil
}

// takeSome has each reader offer its share of a batch, and cuts at the least of their last keys.
func (m *merge) takeSome(b *Batch) {
	var cut []byte
	least, offered := 0, 0
	for i, r := range m.readers {
		n := max(sort.SearchInts(r.starts[:r.len()], r.starts[0]+batchBytes/len(m.readers)), 1)
		if key := r.key(n - 1); i == 0 || bytes.Compare(key, cut) < 0 {
			cut, least, offered = key, i, n
		}
	}
	m.cut = append(m.cut[:0], cut...)
	for i, r := range m.readers {
		if i == least {
			r.take(b, offered)
			continue
		}
		r.take(b, sort.Search(r.len(), func(n int) bool {
			order := bytes.Compare(r.key(n), m.cut)
			return order > 0 || order == 0 && i > least
		}))
	}
}

// A reader goes through a run.
type reader struct {
	file   *spill.File
	offset int64 // of what has not been read
	buffer []byte
	starts []int // there, of the whole records that have not been taken, and of what comes after them
	all    []int // the memory of that
}

func (r *reader) len() int { return len(r.starts) - 1 }

func (r *reader) key(i int) []byte { return keyAt(r.buffer[r.starts[i]:]) }

func (r *reader) take(b *Batch, n int) {
	records := r.buffer[r.starts[0]:r.starts[n]]
	b.data = append(mem.Grow(b.data, len(records)), records...)
	b.count += n
	r.starts = r.starts[n:]
}

// load reads on if few records are at hand. With none afterwards, the run has ended.
func (r *reader) load() error {
	for r.offset < r.file.Size() && (r.len() == 0 || len(r.buffer)-r.starts[0] < bufferSize/4) {
		r.buffer = append(r.buffer[:0], r.buffer[r.starts[0]:]...)
		kept := len(r.buffer)
		_, _, needed := layoutAt(r.buffer)
		more := int(min(int64(max(needed-kept, bufferSize)), r.file.Size()-r.offset))
		r.buffer = slices.Grow(r.buffer, more)[:kept+more]
		if err := r.file.ReadAt(r.buffer[kept:], r.offset); err != nil {
			return err
		}
		r.offset += int64(more)
		r.findRecords()
	}
	return nil
}

func (r *reader) findRecords() {
	r.all = append(r.all[:0], 0)
	for start := 0; ; {
		_, _, size := layoutAt(r.buffer[start:])
		if size == 0 || size > len(r.buffer)-start {
			break
		}
		start += size
		r.all = append(r.all, start)
	}
	r.starts = r.all
}
