package row

import (
	"encoding/binary"
	"errors"
	"math"
	"sync"

	"github.com/winnow/winnow/internal/fuzzy"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/semantics"
)

// A Store has what rows that are kept as bytes refer to in memory. Any goroutine may use it.
type Store struct {
	Aside *pack.Aside // nil to pack Go values whole

	lock   sync.Mutex
	inputs []*Input
	causes []error // of bad rows, so that errors.Is still finds what they wrap
}

// mostCauses are kept where Go values are not. The others come back as their text.
const mostCauses = 1024

// An Encoder turns rows into bytes, all but their Line. It serves one goroutine.
type Encoder struct {
	store  *Store
	packer *pack.Packer
	input  *Input // the latest
	number int    // of that in the store
}

// NewEncoder returns one for the calling goroutine.
func (s *Store) NewEncoder() Encoder { return Encoder{store: s, packer: s.Aside.NewPacker()} }

// The bits of the first byte of a row.
const (
	isBad = 1 << iota
	hasMarks
	hasKey
)

// Append appends a row, and why it is bad if it is.
func (e *Encoder) Append(dst []byte, it *Item, bad *Bad) []byte {
	flags := len(dst)
	dst = append(dst, 0)
	input := it.Input
	if input.Key != "" { // each such row has an Input of its own
		dst[flags] |= hasKey
		dst = appendTexts(dst, input.Key)
		input = e.withoutKey(input)
	}
	if input != e.input {
		e.input, e.number = input, e.store.add(input)
	}
	dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(e.number)), uint64(it.Column))
	if bad != nil {
		dst[flags] |= isBad
		return appendBad(binary.AppendUvarint(dst, uint64(e.store.keep(bad.Err))), bad)
	}
	dst = e.packer.Append(binary.AppendUvarint(dst, uint64(it.MadeSize)), it.Value)
	if it.Marks != nil {
		dst[flags] |= hasMarks
		dst = it.Marks.appendTo(dst)
	}
	return dst
}

func (e *Encoder) withoutKey(input *Input) *Input {
	plain := *input
	plain.Key = ""
	if e.input != nil && *e.input == plain {
		return e.input
	}
	return new(plain)
}

func (s *Store) add(input *Input) (number int) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.inputs = append(s.inputs, input)
	return len(s.inputs) - 1
}

// keep returns the number of a cause from 1, or 0 if there is no room for it.
func (s *Store) keep(cause error) (number int) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.Aside == nil && len(s.causes) == mostCauses {
		return 0
	}
	s.causes = append(s.causes, cause)
	return len(s.causes)
}

func appendTexts(dst []byte, texts ...string) []byte {
	for _, text := range texts {
		dst = append(binary.AppendUvarint(dst, uint64(len(text))), text...)
	}
	return dst
}

func appendBad(dst []byte, bad *Bad) []byte {
	dst = appendTexts(dst, bad.Field, bad.Fix, bad.Err.Error())
	return appendTexts(binary.AppendUvarint(dst, uint64(len(bad.Rules))), bad.Rules...)
}

func (m *Marks) appendTo(dst []byte) []byte {
	dst = appendTexts(pack.Append(dst, m.Time), m.Prefix, m.Stream)
	dst = binary.AppendUvarint(dst, math.Float64bits(m.Score))
	dst = binary.AppendUvarint(dst, uint64(len(m.Tags)))
	for i, tag := range m.Tags {
		dst = appendTexts(binary.AppendUvarint(dst, uint64(m.TagNumbers[i])), tag.Str())
	}
	dst = binary.AppendUvarint(dst, uint64(len(m.Matches)))
	for _, match := range m.Matches {
		dst = appendTexts(binary.AppendUvarint(dst, uint64(match.Item)), match.Field, match.Text)
		dst = binary.AppendUvarint(dst, uint64(len(match.Spans)))
		for _, span := range match.Spans {
			dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(span.Start)), uint64(span.End))
		}
	}
	return dst
}

// A Decoder reads what encoders have written, once they have all finished. It serves one goroutine.
type Decoder struct {
	inputs []*Input
	causes []error
	local  *pack.Local
	rest   []byte
}

// NewDecoder returns one for the calling goroutine.
func (s *Store) NewDecoder() Decoder {
	return Decoder{inputs: s.inputs, causes: s.causes, local: s.Aside.NewLocal()}
}

// Set makes r the row in some bytes, which it then points into. It returns why that is bad, if it is.
func (d *Decoder) Set(r *Row, data []byte, line int) *Bad {
	flags := data[0]
	d.rest = data[1:]
	key := ""
	if flags&hasKey != 0 {
		key = d.text()
	}
	r.Set(Item{Origin: Origin{Input: d.inputs[d.number()], Line: line, Column: d.number()}})
	if key != "" {
		r.Input = new(*r.Input)
		r.Input.Key = key
	}
	if flags&isBad != 0 {
		return d.bad()
	}
	r.MadeSize = int32(d.number())
	d.local.Values = &r.Arena.Values
	from := d.local.Read(d.rest)
	r.Value = from.Next()
	r.Lasting = r.Value.IsGoValue()
	if flags&hasMarks != 0 {
		time := from.Next().Clone()
		d.rest = from.Rest()
		r.Marks = d.marks(time)
	}
	return nil
}

func (d *Decoder) word() uint64 {
	n, size := binary.Uvarint(d.rest)
	d.rest = d.rest[size:]
	return n
}

func (d *Decoder) number() int { return int(d.word()) }

func (d *Decoder) text() string {
	length := d.number()
	text := string(d.rest[:length])
	d.rest = d.rest[length:]
	return text
}

func (d *Decoder) bad() *Bad {
	cause := d.number()
	bad := &Bad{Field: d.text(), Fix: d.text(), Err: errors.New(d.text())}
	if cause > 0 {
		bad.Err = d.causes[cause-1]
	}
	for range d.number() {
		bad.Rules = append(bad.Rules, d.text())
	}
	return bad
}

func (d *Decoder) marks(time semantics.Value) *Marks {
	m := &Marks{Time: time, Prefix: d.text(), Stream: d.text(), Score: math.Float64frombits(d.word())}
	for range d.number() {
		m.TagNumbers = append(m.TagNumbers, int32(d.number()))
		m.Tags = append(m.Tags, semantics.String(d.text()))
	}
	for range d.number() {
		match := Match{Item: d.number(), Field: d.text(), Text: d.text()}
		for range d.number() {
			match.Spans = append(match.Spans, fuzzy.Span{Start: d.number(), End: d.number()})
		}
		m.Matches = append(m.Matches, match)
	}
	return m
}
