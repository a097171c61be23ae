package function

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/logfmt"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/semantics"
)

func readLogfmt(v semantics.Value, a *arena.Arena) semantics.Value {
	if v.Kind() != semantics.KindString {
		return Strings.refuse("logfmt", v)
	}
	line := v.Str()
	if fault := a.Admit(len(line), escapedSize(line)); fault != nil {
		return semantics.Faulty(fault)
	}
	start := len(a.Values)
	var places keyPlaces
	for {
		pair, rest, err := logfmt.Cut(line, &a.Text)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return semantics.Faulty(&semantics.Fault{Err: fmt.Errorf("%s is not logfmt: %w", v.Describe(), err)})
		}
		if fault := a.Exceeded(2*semantics.ValueSize + places.size()); fault != nil {
			return semantics.Faulty(fault)
		}
		line = rest
		value := semantics.BorrowedString(pair.Value)
		if pair.IsLiteral() {
			value = semantics.Raw(pair.Value)
		}
		if place, ok := places.find(a.Values[start:], pair.Key); ok {
			a.Values[start+place+1] = value
		} else {
			a.Values = append(mem.Grow(a.Values, 2), semantics.BorrowedString(pair.Key), value)
		}
	}
	if len(a.Values) == start {
		return semantics.Value{}
	}
	return semantics.Record(a.Values[start:])
}

// escapedSize returns the most that unescaping a line can add to the arena.
func escapedSize(line string) int {
	if strings.Contains(line, `\`) {
		return len(line)
	}
	return 0
}

// keyPlaces finds a key in a growing list of keys and values. It hashes them only once they are many.
type keyPlaces struct{ byKey map[string]int }

func (k *keyPlaces) find(pairs []semantics.Value, key string) (place int, ok bool) {
	const fewPairs = 48
	if len(pairs) <= 2*fewPairs {
		for i := 0; i < len(pairs); i += 2 {
			if pairs[i].Str() == key {
				return i, true
			}
		}
		return 0, false
	}
	if k.byKey == nil {
		k.byKey = map[string]int{}
	}
	for i := 2 * len(k.byKey); i < len(pairs); i += 2 {
		k.byKey[pairs[i].Str()] = i
	}
	place, ok = k.byKey[key]
	return place, ok
}

// size returns roughly how many bytes k takes.
func (k *keyPlaces) size() int { return 48 * len(k.byKey) }
