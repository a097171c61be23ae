package aggregate

import (
	"github.com/winnow/winnow/internal/numtext"
	"github.com/winnow/winnow/semantics"
)

// AddEach adds the value in a dictionary for each of some codes, in order, and skips those that are null or missing.
// For the usual aggregates it is faster than a call to Add for each.
func AddEach(to Accumulator, dictionary []semantics.Value, codes []uint32) {
	switch a := to.(type) {
	case *count:
		*a += count(countItems(dictionary, codes))
	case *sum:
		a.addEach(dictionary, codes)
	case *average:
		a.items += a.total.addEach(dictionary, codes)
	default:
		for _, code := range codes {
			if item := dictionary[code]; !item.IsNull() {
				to.Add(item)
			}
		}
	}
}

func countItems(dictionary []semantics.Value, codes []uint32) (items int) {
	if len(dictionary) == 1 && !dictionary[0].IsNull() {
		return len(codes)
	}
	for _, code := range codes {
		if !dictionary[code].IsNull() {
			items++
		}
	}
	return items
}

// addEach returns how many items there were.
func (s *sum) addEach(dictionary []semantics.Value, codes []uint32) (items int64) {
	items = int64(len(codes))
	for len(codes) > 0 {
		codes = codes[s.addDecimals(dictionary, codes):]
		if len(codes) == 0 {
			break
		}
		if item := dictionary[codes[0]]; item.IsNull() {
			items--
		} else {
			s.Add(item)
		}
		codes = codes[1:]
	}
	return items
}

// addDecimals is the usual case of Add, with the total in a register. It stops at any other item, and returns how many it has added.
func (s *sum) addDecimals(dictionary []semantics.Value, codes []uint32) (added int) {
	total, power := s.digits, numtext.PowersOfTen[s.scale]
	for ; added < len(codes); added++ {
		item := &dictionary[codes[added]]
		f, isFloat := item.HeldFloat()
		digits, fits := numtext.DigitsAt(f, power)
		if !isFloat || !fits || item.Unit() != 0 || !isModest(total+digits) {
			break
		}
		total += digits
	}
	s.digits = total
	return added
}
