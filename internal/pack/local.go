package pack

import (
	"sync"

	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/semantics"
)

// Bytes that stay in this process can be read back without checks, and can refer to values that stay in memory.

// An Aside holds the Go values that some bytes refer to, so that they come back as the very same ones. Any goroutine may use it.
type Aside struct {
	lock  sync.Mutex
	pages pages
}

const pageSize = 256

type pages []*[pageSize]semantics.Value

func (p pages) at(number int64) semantics.Value { return p[number/pageSize][number%pageSize] }

// A Packer packs values for one goroutine.
type Packer struct {
	aside *Aside
	page  *[pageSize]semantics.Value
	next  int64 // the number of the next value that it keeps
}

// NewPacker returns one that keeps Go values in a. If a is nil, so is the packer, which then packs them whole.
func (a *Aside) NewPacker() *Packer {
	if a == nil {
		return nil
	}
	return &Packer{aside: a}
}

func (p *Packer) keep(v semantics.Value) (number int64) {
	if p.next%pageSize == 0 {
		p.page = new([pageSize]semantics.Value)
		p.aside.lock.Lock()
		p.next = int64(len(p.aside.pages)) * pageSize
		p.aside.pages = append(p.aside.pages, p.page)
		p.aside.lock.Unlock()
	}
	p.page[p.next%pageSize] = v
	p.next++
	return p.next - 1
}

// A Local reads bytes that this process has packed, for one goroutine. Its strings are borrowed from the bytes.
type Local struct {
	// Values, unless it is nil, is where arrays and objects get their memory.
	Values *[]semantics.Value
	aside  pages
}

// NewLocal is for after the last value has been packed. a may be nil.
func (a *Aside) NewLocal() *Local {
	if a == nil {
		return new(Local)
	}
	return &Local{aside: a.pages}
}

// Read returns an unpacker of data.
func (l *Local) Read(data []byte) Unpacker { return Unpacker{rest: data, local: l} }

// room returns an empty slice with room for n values.
func (l *Local) room(n int) []semantics.Value {
	if l.Values == nil {
		return make([]semantics.Value, 0, n)
	}
	start := len(*l.Values)
	*l.Values = mem.Grow(*l.Values, n)[:start+n]
	return (*l.Values)[start : start : start+n]
}
