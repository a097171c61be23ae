//go:build !purego

package scan

import (
	"golang.org/x/sys/cpu"

	"github.com/winnow/winnow/internal/jsontext"
)

var hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

const (
	windowSize = 8 << 10 // stays in the first-level cache
	windowEdge = 1 << 10 // a stop this near the end of a window may be due to that end
	blockSize  = 64      // bytes for each word of a bitmap
)

// A window is a copy of some text, with bitmaps of the bytes at which scalars stop. It takes many rows,
// so the end of a scalar costs a load and a count of zeros, and no vector work lies between one gap and the next.
//
// The assembler code reads the text only from the copy. The zeros after that match no gap and stop every scalar.
//
//nolint:unused // the assembler code uses the bitmaps
type window struct {
	text      [windowSize + blockSize]byte
	specials  [windowSize/blockSize + 2]uint64 // quotes, backslashes, control characters and all that is not ASCII
	nonDigits [windowSize/blockSize + 2]uint64
	source    string // what text is a copy of
}

// forget must be called when the text that w was filled from may have changed.
func (w *window) forget() {
	if w != nil {
		w.source = ""
	}
}

func (w *window) fill(text string) {
	size := copy(w.text[:windowSize], text)
	*(*[blockSize]byte)(w.text[size:]) = [blockSize]byte{}
	w.source = text[:size]
	classify(w)
}

// advance replays the row at the start of s, from the gaps g at s[i], for as long as it has only usual scalars.
// It returns the gaps that must be tried next and where, or else nil and the row's length or 0, as replay does.
func (w *window) advance(g *gap, s string, i int, offsets *jsontext.Offsets) (*gap, int) {
	for i < len(s) {
		start := jsontext.Offset(w.source, s)
		if uint(start+i) >= uint(len(w.source)) {
			w.fill(s[i:])
			start = -i
		}
		g, i = replayWindow(w, g, start, i, offsets)
		if i > len(s) { // the window has more text than a row may take
			break
		}
		if g == nil || start+len(s) <= len(w.source) || start+i+windowEdge < len(w.source) {
			return g, i
		}
		w.forget()
	}
	return nil, 0
}

// offsetsLayout gives the assembler the offsets of the fields of a type from another package.
type offsetsLayout jsontext.Offsets //nolint:unused // the assembler code uses it

// The bits of escapeClasses.
//
//nolint:unused // the assembler code uses them
const (
	simpleEscape = 1 << iota
	hexDigit
)

//nolint:unused // the assembler code uses it
var escapeClasses = func() (classes [256]uint8) {
	for _, c := range `"\/bfnrt` {
		classes[c] |= simpleEscape
	}
	for _, c := range "0123456789abcdefABCDEF" {
		classes[c] |= hexDigit
	}
	return classes
}()

// classify fills the bitmaps, up to and including the first zero after the text.
//
//go:noescape
func classify(w *window)

// replayWindow is advance within one window, in which the row begins at start. That may be negative.
//
//go:noescape
func replayWindow(w *window, first *gap, start, i int, offsets *jsontext.Offsets) (next *gap, end int)
