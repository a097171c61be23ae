package semantics

import (
	"errors"
	"sync/atomic"
)

// A Limit bounds the work on one array or object, which may have millions of
// values inside. The zero Limit sets no bound.
type Limit struct {
	Bytes int          // roughly how much memory a list of the values inside may take
	Stop  *atomic.Bool // once it is set, the work ends
}

// The faults of work that a Limit has ended.
var (
	ErrTooLarge = &Fault{Err: errors.New("the value is too large to list")}
	ErrStopped  = &Fault{Err: errors.New("the work on the value was stopped")}
)

// Check returns why work that has taken so many bytes must end, or nil if it may go on.
func (l Limit) Check(bytes int) *Fault {
	switch {
	case !l.allows(bytes):
		return ErrTooLarge
	case l.isStopped():
		return ErrStopped
	}
	return nil
}

func (l Limit) allows(bytes int) bool { return l.Bytes == 0 || bytes <= l.Bytes }

func (l Limit) isStopped() bool { return l.Stop != nil && l.Stop.Load() }

// Less returns what is left of the limit once some bytes are taken.
func (l Limit) Less(bytes int) Limit {
	if l.Bytes != 0 {
		l.Bytes = max(l.Bytes-bytes, 1)
	}
	return l
}
