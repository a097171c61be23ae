package describe

import (
	"cmp"
	"encoding/binary"
	"hash/maphash"
	"slices"

	"github.com/winnow/winnow/internal/intern"
	"github.com/winnow/winnow/internal/jsontext"
)

const (
	// mostValues is how many values of a path are counted at a time.
	mostValues = 256
	// longestValue is how much of a value is kept. A hash stands for the rest.
	longestValue = 80
)

// commonValues finds the commonest values in bounded memory, by the method of Misra and Gries.
// A value that makes up more than 2 in mostValues of all is sure to be among them.
type commonValues struct {
	texts    intern.Table
	counters []counter
	isPruned bool
}

type counter struct {
	count   int64 // since the value was last taken in
	weight  int64 // the count, less what pruning has taken
	isExact bool
}

// scratch is the working memory that all paths share.
type scratch struct {
	key     []byte
	weights []int64
	texts   intern.Table
}

var seed = maphash.MakeSeed()

func (c *commonValues) add(text string, s *scratch) {
	if len(text) > longestValue {
		s.key = binary.LittleEndian.AppendUint64(append(s.key[:0], text[:longestValue]...), maphash.String(seed, text))
		text = jsontext.AsString(s.key)
	}
	n, isNew := c.texts.Number(text)
	if isNew {
		c.counters = append(c.counters, counter{isExact: !c.isPruned})
	}
	c.counters[n].count++
	c.counters[n].weight++
	if len(c.counters) > mostValues {
		c.prune(s)
	}
}

// prune takes the median weight from every value, and forgets those that have none left.
func (c *commonValues) prune(s *scratch) {
	s.weights = s.weights[:0]
	for _, counted := range c.counters {
		s.weights = append(s.weights, counted.weight)
	}
	slices.Sort(s.weights)
	median := s.weights[len(s.weights)/2]
	s.texts.Reset()
	kept := c.counters[:0]
	for n, counted := range c.counters {
		counted.weight -= median
		if counted.weight > 0 {
			s.texts.Number(c.texts.At(n))
			kept = append(kept, counted)
		}
	}
	c.texts, s.texts = s.texts, c.texts
	c.counters, c.isPruned = kept, true
}

// A commonValue is a string's text after a quote, or the JSON of another scalar.
type commonValue struct {
	text  string
	isCut bool
	counter
}

// top returns the commonest, with ties in the order first seen. After pruning, it leaves out those that may be there by chance.
func (c *commonValues) top(most int, total int64) (values []commonValue) {
	for n, counted := range c.counters {
		text := c.texts.At(n)
		if !c.isPruned || counted.count > max(1, 2*total/mostValues) {
			values = append(values, commonValue{text[:min(len(text), longestValue)], len(text) > longestValue, counted})
		}
	}
	slices.SortStableFunc(values, func(a, b commonValue) int { return cmp.Compare(b.count, a.count) })
	return values[:min(len(values), most)]
}
