package redis

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// A setReader is one run over a sorted set.
type setReader struct {
	*sortedSet
	scoreField *scoreField // nil if the caller named none
	scores     span
	order      *semantics.Order // of the score field, if the rows are sorted by it
	sizes      batches
	fetcher

	hasRow  bool   // some member has named a key that exists
	missing string // a key that a member names and that does not exist, if any

	put  func(source.Entry) error
	held []member // members with equal rounded scores, which are yet to be sorted by their values
}

type member struct {
	source.Entry
	score float64
	value semantics.Value // of the score field
}

func (r *setReader) read(ctx context.Context, sink source.Sink) error {
	r.put = sink.Entries(r.name, r.input...)
	walk := r.ascend
	if r.descends() {
		walk = r.descend
	}
	if err := walk(ctx, r.scores, func(members page) error { return r.eachMember(ctx, members, r.give) }); err != nil {
		return err
	}
	return cmp.Or(r.release(), r.checkSomeRow())
}

// checkSomeRow fails if all the members named keys that are missing, as they do with a wrong prefix.
func (r *setReader) checkSomeRow() error {
	if r.hasRow || r.missing == "" {
		return nil
	}
	return r.explain(fmt.Errorf("no member names a key: there is no %.80q, for one; check the prefix of MemberKeys, or remove the members if all have expired", r.missing))
}

// eachMember calls give with the row of each member that has one.
func (r *setReader) eachMember(ctx context.Context, members page, give func(member) error) (err error) {
	var named []*source.Entry
	if r.keyPrefix != nil {
		keys := make([]string, len(members))
		for i, z := range members {
			keys[i] = *r.keyPrefix + nameOf(z)
		}
		named, err = r.fetch(ctx, keys)
		if err != nil {
			return r.explain(err)
		}
	}
	for i := 0; i < len(members) && err == nil; i++ {
		switch z := members[i]; {
		case named == nil:
			err = give(member{Entry: source.Entry{Key: nameOf(z), JSON: nameOf(z)}, score: z.Score})
		case named[i] != nil:
			r.hasRow = true
			err = give(member{Entry: *named[i], score: z.Score})
		default:
			r.missing = *r.keyPrefix + nameOf(z)
		}
	}
	return err
}

// give passes a member on, or holds it until all those whose values may round to the same score have come.
func (r *setReader) give(m member) error {
	if r.scoreField != nil {
		r.scoreField.check(&m)
	}
	if len(r.held) > 0 && r.scoreField.step(m.score) != r.scoreField.step(r.held[0].score) {
		if err := r.release(); err != nil {
			return err
		}
	}
	if r.order == nil || r.scoreField.isExact(m.score) {
		return r.put(m.Entry)
	}
	m.value = m.value.Clone()
	r.held = append(r.held, m)
	return nil
}

func (r *setReader) release() error {
	slices.SortStableFunc(r.held, func(a, b member) int {
		return cmp.Or(r.order.Compare(a.value, b.value), cmp.Compare(a.score, b.score))
	})
	for _, m := range r.held {
		if err := r.put(m.Entry); err != nil {
			return err
		}
	}
	r.held = r.held[:0]
	return nil
}
