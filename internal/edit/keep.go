package edit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// A Keeper removes all but some paths from objects. It serves one goroutine.
type Keeper struct {
	// OnlyNested leaves out the dotted keys under a path, as an AllowList does: "user" then does not keep "user.name".
	OnlyNested bool
	// Drops has it remove the paths instead, all at once, so that each index counts in the array as it came.
	Drops bool

	paths int
	// rests is a stack. It begins with the paths, and has what is left of them at each level on the way down.
	rests [][]field.Segment
	pairs []semantics.Value // a stack too, of the objects that are being made
	arena *arena.Arena
}

// NewKeeper returns one for some paths.
func NewKeeper(paths []field.Path) *Keeper {
	k := &Keeper{paths: len(paths)}
	for _, p := range paths {
		k.rests = append(k.rests, p.Segments())
	}
	return k
}

// Keep returns what the paths keep of an object, with its nesting and its order of keys.
func (k *Keeper) Keep(object semantics.Value, a *arena.Arena) semantics.Value {
	k.rests, k.pairs, k.arena = k.rests[:k.paths], k.pairs[:0], a
	return orEmpty(k.keep(object, 0, jsontext.MaxDepth))
}

func orEmpty(object semantics.Value) semantics.Value {
	if object.Kind() == semantics.KindMissing {
		return semantics.Record(nil)
	}
	return object
}

// keep applies the rests from some place in the stack on. The result is missing if nothing is kept.
func (k *Keeper) keep(v semantics.Value, from, depthLeft int) semantics.Value {
	rests := k.rests[from:]
	isNamed := slices.ContainsFunc(rests, func(rest []field.Segment) bool { return len(rest) == 0 })
	switch {
	case isNamed || len(rests) == 0 || v.IsScalar():
		if isNamed == k.Drops {
			return semantics.Value{}
		}
		return v
	case v.Kind() == semantics.KindBad:
		return v
	case depthLeft == 0:
		return semantics.Faulty(semantics.ErrTooDeep)
	case v.Kind() == semantics.KindObject && k.Drops:
		return orEmpty(k.keepMembers(v, rests, depthLeft-1))
	case v.Kind() == semantics.KindObject:
		return k.keepMembers(v, rests, depthLeft-1)
	}
	return k.keepElements(v, rests, depthLeft-1)
}

func (k *Keeper) keepMembers(object semantics.Value, rests [][]field.Segment, depthLeft int) semantics.Value {
	top, start := len(k.rests), len(k.pairs)
	defer func() { k.pairs = k.pairs[:start] }()
	var places map[string]int // of the keys so far, once they are many
	for key, member := range object.InOrder {
		for _, rest := range rests {
			k.rests = AppendRests(k.rests, rest, key, k.OnlyNested)
		}
		if len(k.rests) == top && !k.Drops {
			continue
		}
		kept := k.keep(member, top, depthLeft)
		k.rests = k.rests[:top]
		if fault := cmp.Or(kept.Fault(), k.arena.Exceeded(len(k.pairs)*semantics.ValueSize)); fault != nil {
			return semantics.Faulty(fault)
		}
		k.pairs[k.placeOfKey(key, start, &places)+1] = kept
	}
	for i := start + 1; i < len(k.pairs); i += 2 {
		if k.pairs[i].Kind() != semantics.KindMissing {
			return semantics.Record(k.arena.Keep(k.pairs[start:]))
		}
	}
	return semantics.Value{}
}

// placeOfKey returns that of a pair in the object which begins at start. It adds one unless raw text has repeated the key.
func (k *Keeper) placeOfKey(key string, start int, places *map[string]int) int {
	const fewPairs = 32
	end := len(k.pairs)
	for i := start; i < min(end, start+2*fewPairs); i += 2 {
		if k.pairs[i].Str() == key {
			return i
		}
	}
	if place, ok := (*places)[key]; ok {
		return place
	}
	if end >= start+2*fewPairs {
		if *places == nil {
			*places = map[string]int{}
		}
		(*places)[key] = end
	}
	k.pairs = append(k.pairs, semantics.BorrowedString(key), semantics.Value{})
	return end
}

// AppendRests adds what is left of a path inside a key, if the path goes through that.
// Unless onlyNested is set, it goes through a dotted key under its end too.
func AppendRests(rests [][]field.Segment, path []field.Segment, key string, onlyNested bool) [][]field.Segment {
	for n, spelling := range path[0].Keys {
		after, isPrefix := strings.CutPrefix(key, spelling)
		isUnder := isPrefix && after != "" && after[0] == '.' && n+1 == len(path) && !path[n].IsQuoted
		if key == spelling || isUnder && !onlyNested {
			rests = append(rests, path[n+1:])
		}
	}
	return rests
}

func (k *Keeper) keepElements(array semantics.Value, rests [][]field.Segment, depthLeft int) semantics.Value {
	top, length := len(k.rests), -1
	return mapElements(array, k.arena, func(place int, element semantics.Value) semantics.Value {
		for _, rest := range rests {
			s := rest[0]
			if s.Index < 0 && length < 0 {
				length = array.Len()
			}
			if !s.IsIndex {
				k.rests = append(k.rests, rest)
			} else if place == s.Index || s.Index < 0 && place == s.Index+length {
				k.rests = append(k.rests, rest[1:])
			}
		}
		kept, isEntered := k.keep(element, top, depthLeft), len(k.rests) > top
		k.rests = k.rests[:top]
		if isEntered && !k.Drops && element.Kind() == semantics.KindObject {
			return orEmpty(kept) // so that the objects keep their places
		}
		return kept
	})
}
