package exec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/semantics"
)

// A contender is a row, as it came into the phase, that may be among the first of an ordering.
type contender struct {
	place, text string // ties go by the text, so that no order of input shows
	row         semantics.Value
	bad         bool // in a step ahead, so it fills no place, and is reported only if its turn comes
}

func (c contender) compare(other contender) int {
	return cmp.Or(strings.Compare(c.place, other.place), strings.Compare(c.text, other.text))
}

// A shortlist is the Part of a sort with a limit. It keeps about twice the limit.
type shortlist struct {
	limit      int
	contenders []contender
	trimmed    int        // how many the last trim left
	worst      *contender // nil until limit good rows have been seen
}

// add copies what it keeps of c.
func (s *shortlist) add(c contender) {
	c.place, c.row = strings.Clone(c.place), c.row.Clone()
	c.text = cmp.Or(c.row.Raw(), c.text)
	if s.contenders = append(s.contenders, c); len(s.contenders)/2 >= max(s.limit, s.trimmed) {
		s.trim()
	}
}

func (s *shortlist) trim() {
	slices.SortFunc(s.contenders, contender.compare)
	wanted := s.limit
	for i, c := range s.contenders {
		if !c.bad {
			wanted--
		}
		if wanted == 0 {
			s.contenders, s.worst = slices.Delete(s.contenders, i+1, len(s.contenders)), new(c)
			break
		}
	}
	s.trimmed = len(s.contenders)
}

func (s *shortlist) Merge(part []byte) error {
	from := pack.NewUnpacker(part)
	for from.More() {
		c := contender{place: from.NextOf(semantics.KindString).Str(), bad: semantics.Equal(from.Next(), semantics.Bool(true))}
		if c.row = from.NextOf(semantics.KindObject); !c.row.IsNull() && s.admits(&c) {
			s.add(c)
		}
	}
	if !from.Whole() {
		return errDamaged
	}
	return nil
}

// admits reports whether c is better than the worst, and if so gives it its text, which can be costly to make.
func (s *shortlist) admits(c *contender) bool {
	if s.worst != nil && c.place > s.worst.place {
		return false
	}
	c.text = textOf(c.row)
	return s.worst == nil || c.compare(*s.worst) < 0
}

func (s *shortlist) Bytes() (part []byte) {
	s.trim()
	for _, c := range s.contenders {
		part = pack.Append(pack.Append(pack.Append(part, semantics.String(c.place)), semantics.Bool(c.bad)), c.row)
	}
	return part
}

func (s *shortlist) Rows() (rows []byte) {
	s.trim()
	for _, c := range s.contenders {
		rows = pack.Append(rows, c.row)
	}
	return rows
}

// A ranker ends a phase in a shortlist.
type ranker struct {
	holdsNoRows
	shortlist
	worker  *Worker
	goAhead push
	passed  bool
}

func (w *Worker) newRanker(rows layout) *ranker {
	k := &ranker{shortlist: shortlist{limit: w.phase.limit}, worker: w}
	ahead, _ := w.compile(w.phase.ahead, rows)
	k.goAhead = chain(ahead, func(*row) error {
		k.passed = true
		return nil
	})
	return k
}

func (k *ranker) push(r *row) error {
	c := contender{place: jsontext.AsString(k.worker.place), row: k.worker.entered}
	if !k.admits(&c) {
		return nil
	}
	k.passed = false
	err := k.goAhead(r)
	if _, c.bad = asBadRow(err); k.passed || c.bad {
		k.add(c)
		return nil
	}
	return err
}

func (k *ranker) size() (size int) {
	for _, c := range k.contenders {
		size += len(c.place) + len(c.text)
	}
	return size
}

func (k *ranker) flush() {
	k.worker.OnPart([]byte(OnlyKey), k.Bytes())
	k.shortlist = shortlist{limit: k.limit}
}
