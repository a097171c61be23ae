package exec

import (
	"crypto/sha256"
	"slices"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/intern"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/semantics"
)

// A Part merges what workers gave for one key, in any order and grouping.
type Part interface {
	// Merge takes the bytes of a Worker or of another Part, which must not change afterwards.
	Merge(part []byte) error
	// Bytes returns what has been merged so far, for another Part.
	Bytes() []byte
	// Rows returns the outcome, for TakeRows.
	Rows() []byte
}

// NewPart returns an empty part, for a phase other than the last.
func (p Phase) NewPart() Part {
	switch {
	case p.ranks:
		return &shortlist{limit: p.limit}
	case p.groups.Plan.Keyword() == "distinct":
		return new(anyOne)
	}
	g := &groupPart{step: p.groups}
	for _, a := range p.groups.Aggregates {
		g.accumulators = append(g.accumulators, specOf(a).New())
	}
	return g
}

// appendShuffleKey appends bytes that are the same exactly when the values are equal, and few, as runners require.
func appendShuffleKey(dst []byte, values ...semantics.Value) []byte {
	const longest, digestMark = 256, 1
	key := append(dst, OnlyKey...)
	for _, v := range values {
		key, _ = v.AppendKey(key) // a step has checked it
	}
	if len(key)-len(dst) > longest {
		digest := sha256.Sum256(key[len(dst):])
		return append(append(dst, digestMark), digest[:]...)
	}
	return key
}

// A tallier is a stats step that hands on its accumulators, not their results.
type tallier struct {
	*stats
	worker *Worker
	packer groupPacker
}

func (t *tallier) size() int { return int(t.run.row.held) + sizeOf(t.accumulators) }

func (t *tallier) flush() {
	groups := t.keys.Len()
	for group := range groups {
		keys := t.shownBy(group)
		part := t.packer.pack(t.worker.phase.groups, keys, t.accumulatorsOf(group))
		t.worker.OnPart(appendShuffleKey(make([]byte, 0, 32), keys...), slices.Clone(part))
	}
	if groups > 1024 {
		t.tally = newTally(t.by, t.measures, t.routes, t.bounded) // or every later flush would clear a large table
	}
	t.begin()
}

// A groupPacker writes the keys of a group and then its accumulators.
type groupPacker struct{ part, encoded []byte }

func (p *groupPacker) pack(step *check.Step, keys []semantics.Value, accumulators []aggregate.Accumulator) []byte {
	p.part = p.part[:0]
	for _, key := range keys {
		p.part = pack.Append(p.part, key)
	}
	for i, a := range accumulators {
		p.encoded = specOf(step.Aggregates[i]).Encode(p.encoded[:0], a)
		p.part = pack.Append(p.part, semantics.String(jsontext.AsString(p.encoded)))
	}
	return p.part
}

// A groupPart is the Part of one group of a stats step.
type groupPart struct {
	step         *check.Step
	keys         []semantics.Value
	accumulators []aggregate.Accumulator
	encoded      []byte
}

func (g *groupPart) Merge(part []byte) error {
	if len(part) == 0 {
		return nil
	}
	from := pack.NewUnpacker(part)
	for i := range g.step.Fields {
		if key := from.Next(); i == len(g.keys) {
			g.keys = append(g.keys, key)
		}
	}
	for i, a := range g.step.Aggregates {
		g.encoded = append(g.encoded[:0], from.NextOf(semantics.KindString).Str()...)
		later, err := specOf(a).Decode(g.encoded)
		if err != nil {
			return errDamaged
		}
		g.accumulators[i].Merge(later)
	}
	if !from.Whole() {
		return errDamaged
	}
	return nil
}

// isUnknown reports whether nothing has said yet which group this is.
func (g *groupPart) isUnknown() bool { return len(g.keys) < len(g.step.Fields) }

func (g *groupPart) Bytes() []byte {
	if g.isUnknown() {
		return nil
	}
	return new(groupPacker).pack(g.step, g.keys, g.accumulators)
}

func (g *groupPart) Rows() []byte {
	if g.isUnknown() {
		return nil
	}
	pairs := make([]semantics.Value, 0, 2*len(g.step.Names))
	for i, name := range g.step.Names {
		if pairs = append(pairs, semantics.String(name)); i < len(g.keys) {
			pairs = append(pairs, g.keys[i])
		} else {
			pairs = append(pairs, g.accumulators[i-len(g.keys)].Result())
		}
	}
	return pack.Append(nil, semantics.Record(pairs))
}

// A deduper keys whole rows, so that the shuffle brings equal ones together. It spares it those that it has seen.
type deduper struct {
	holdsNoRows
	worker *Worker
	seen   intern.Table
	key    []byte
}

func (d *deduper) push(r *row) error {
	d.key = appendShuffleKey(d.key[:0], r.value)
	if _, isNew := d.seen.Number(jsontext.AsString(d.key)); isNew {
		d.worker.OnPart(slices.Clone(d.key), pack.Append(nil, r.value))
	}
	return nil
}

func (d *deduper) size() int { return d.seen.Size() }
func (d *deduper) flush()    { d.seen = intern.Table{} }

// anyOne is the Part of equal rows.
type anyOne struct{ row []byte }

func (a *anyOne) Merge(row []byte) error {
	if len(a.row) == 0 {
		a.row = row
	}
	return nil
}

func (a *anyOne) Bytes() []byte { return a.row }
func (a *anyOne) Rows() []byte  { return a.row }

func specOf(a check.Aggregate) aggregate.Spec {
	return aggregate.Spec{Func: a.Func, Percent: a.Percent}
}
