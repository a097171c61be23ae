package column

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/intern"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// An Evaluate gives what a field has in one row. It fails if that is too large, or if the run has been halted.
type Evaluate func(row int) (_ field.Result, ok bool)

// A Tracked is a Column or Items, which can follow the changes of its table.
type Tracked interface {
	Cached
	// Track says which version it was built from. It must be called before the value is shared.
	Track(*Version)
	// IsOf reports whether it holds the rows of a version.
	IsOf(*Version) bool
	// Update returns the same for another version, and evaluates only the rows that differ. It gives up if that fails,
	// or past some bytes. The receiver stays as it is. Updates must take turns.
	Update(to *Version, freeBytes int, evaluate Evaluate) Cached
}

// Track implements Tracked.
func (c *Column) Track(v *Version) {
	c.version, c.coding = v, new(Identity)
	c.growth = &dictionary{values: c.Values, first: len(c.Values), bytes: c.valueBytes, hasOnlyNumbers: c.HasOnlyNumbers}
}

// IsOf implements Tracked.
func (c *Column) IsOf(v *Version) bool { return c.version == v }

// Update implements Tracked. It patches the codes, until unused values or stale rows make it worth compacting them.
func (c *Column) Update(to *Version, freeBytes int, evaluate Evaluate) Cached {
	changed, ok := to.changedFrom(c.version)
	if ok && c.rows > 0 && len(c.Values) <= 2*c.growth.first+to.slack() && c.stale.count <= to.slack() {
		return c.patch(to, changed, freeBytes, evaluate)
	}
	return c.compact(to, freeBytes, evaluate)
}

func (c *Column) patch(to *Version, changed []int, freeBytes int, evaluate Evaluate) Cached {
	next, d, codes := *c, c.growth, c.codes.edit()
	if d.identities.Len() == 0 && c.repeats() {
		d.learnAll()
	}
	for row := to.Rows; row < c.rows; row++ {
		next.count(c.codes.At(row), -1)
	}
	var stale []int
	for _, row := range changed {
		result, ok := evaluate(row)
		if !ok || d.size() > freeBytes {
			return TooLarge(c.Size())
		}
		before, code := uint32(multiValued), uint32(multiValued)
		if row < c.rows {
			before = c.codes.At(row)
			next.count(before, -1)
		}
		if result.Value.IsScalar() {
			code = d.codeOf(result.Value, before)
		}
		next.count(code, 1)
		if code != before || row >= c.rows {
			codes.Set(row, code)
		}
		if from, end := c.owners.span(row); code == multiValued || from < end {
			stale = append(stale, row)
		}
	}
	next.Values, next.valueBytes, next.HasOnlyNumbers = d.values, d.size(), d.hasOnlyNumbers
	next.codes, next.stale = codes.Freeze(), c.stale.with(stale)
	next.rows, next.version = to.Rows, to
	return &next
}

// count notes that more or fewer rows have a code.
func (c *Column) count(code uint32, by int) {
	if code == multiValued {
		c.multiValuedRows += by
	}
}

// compact leaves out the values that no row has any more, and puts the candidates of stale rows in their places.
func (c *Column) compact(to *Version, freeBytes int, evaluate Evaluate) Cached {
	var b Builder
	b.reserve()
	recoded := make([]uint32, len(c.Values))
	recode := func(code uint32) uint32 {
		if recoded[code] == 0 && code != multiValued {
			recoded[code] = b.codeOf(c.Values[code])
		}
		return recoded[code]
	}
	for row, place := range to.placesIn(c.version) {
		if place >= 0 && !c.stale.has(place) {
			for i, end := c.owners.span(place); i < end; i++ {
				b.candidates = append(b.candidates, recode(c.candidates.At(i)))
				b.owners = append(b.owners, uint32(row))
			}
			b.rows = append(b.rows, recode(c.codes.At(place)))
			continue
		}
		result, ok := evaluate(row)
		if !ok || b.Size() > freeBytes {
			return TooLarge(b.Size())
		}
		b.Add(result)
	}
	next := b.Finish().(*Column)
	next.Track(to)
	return next
}

// A dictionary adds to the values of a column. It only appends, so all the versions of the column share it.
// A value may be in it twice, which costs only room.
type dictionary struct {
	values         []semantics.Value
	first          int // how many there were at the start
	bytes          int
	hasOnlyNumbers bool

	identities intern.Table // of the added values, and of the first ones if those repeat
	codes      []uint32     // for each of identities
	identity   []byte
}

func (d *dictionary) size() int {
	return d.bytes + (cap(d.values)-len(d.values))*semantics.ValueSize + d.identities.Size() + 4*len(d.codes)
}

func (d *dictionary) learnAll() {
	for code, v := range d.values {
		d.identity = v.AppendIdentity(d.identity[:0])
		if _, isNew := d.identities.Number(jsontext.AsString(d.identity)); isNew {
			d.codes = append(d.codes, uint32(code))
		}
	}
}

// codeOf tries a likely code first, since a new version of a row keeps most of its values.
func (d *dictionary) codeOf(v semantics.Value, likely uint32) uint32 {
	d.identity = v.AppendIdentity(d.identity[:0])
	length := len(d.identity)
	d.identity = d.values[likely].AppendIdentity(d.identity)
	identity := jsontext.AsString(d.identity[:length])
	if identity == jsontext.AsString(d.identity[length:]) {
		return likely
	}
	number, isNew := d.identities.Number(identity)
	if isNew {
		d.add(v)
	}
	return d.codes[number]
}

func (d *dictionary) add(v semantics.Value) {
	if v.Kind() == semantics.KindString {
		v = semantics.String(strings.Clone(v.Str())) // it may be a small part of its row's text
	}
	v = v.Clone()
	d.codes = append(d.codes, uint32(len(d.values)))
	d.values = append(d.values, v)
	d.bytes += sizeOf(v)
	d.hasOnlyNumbers = d.hasOnlyNumbers && isNumberOrNothing(v)
}

// staleRows are those whose candidates or items have changed since they were laid out. A filter has them rechecked.
type staleRows struct {
	rows  Bitmap // may end before the table does
	count int
}

func (s staleRows) has(row int) bool {
	return row/WordSize < len(s.rows) && s.rows.bit(uint32(row)) != 0
}

// with returns s and more rows, which are in order.
func (s staleRows) with(more []int) staleRows {
	if len(more) == 0 {
		return s
	}
	rows := slices.Concat(s.rows, make(Bitmap, max(Words(more[len(more)-1]+1)-len(s.rows), 0)))
	for _, row := range more {
		rows.fill(row, row+1)
	}
	return staleRows{rows, rows.Len()}
}

// Track implements Tracked.
func (it *Items) Track(v *Version) {
	stamps := make([]uint64, len(it.Values))
	for row := range v.Rows {
		for i, end := it.span(row); i < end; i++ {
			stamps[i] = v.Stamps.At(row)
		}
	}
	it.version = v
	it.Version = &Version{Stamps: pagedOf(stamps), Rows: len(stamps), Latest: v.Latest, Layout: new(Identity)}
}

// IsOf implements Tracked.
func (it *Items) IsOf(v *Version) bool { return it.version == v }

// Update implements Tracked. It only marks the changed rows as stale, until there are enough to lay the items out again.
func (it *Items) Update(to *Version, freeBytes int, evaluate Evaluate) Cached {
	if changed, ok := to.changedFrom(it.version); ok && it.stale.count+len(changed) <= to.slack() {
		next := *it
		next.version, next.stale = to, it.stale.with(changed)
		return &next
	}
	var b ItemsBuilder
	for row, place := range to.placesIn(it.version) {
		if place >= 0 && !it.stale.has(place) {
			from, end := it.span(place)
			for _, v := range it.Values[from:end] {
				b.addItem(v)
			}
			b.rows++
			continue
		}
		result, ok := evaluate(row)
		if !ok || b.Size() > freeBytes {
			return TooLarge(b.Size())
		}
		b.Add(result)
	}
	next := b.Finish().(*Items)
	next.Track(to)
	return next
}
