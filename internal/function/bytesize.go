package function

import (
	"fmt"
	"strings"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/numtext"
	"github.com/winnow/winnow/semantics"
)

// sizePrefixes has the letters for the first power of 1000 or 1024, the second, and so on.
const sizePrefixes = "kmgtpe"

func readByteSize(v semantics.Value, _ *arena.Arena) semantics.Value {
	text := v.Str()
	switch kind := v.Kind(); {
	case kind == semantics.KindNumber || kind == semantics.KindBad:
		return v
	case isBlank(v):
		return semantics.Value{}
	}
	text = strings.TrimSpace(text)
	end := len(text)
	for end > 0 && text[end-1]|0x20-'a' < 26 {
		end--
	}
	count, suffix := semantics.ReadNumber(semantics.BorrowedString(text[:end])), text[end:]
	if count.Kind() == semantics.KindNumber {
		if factor := bytesIn(suffix); factor != 0 {
			return calculate(numtext.Multiply, count, semantics.Int(factor))
		}
		if len(suffix) == 1 && bytesIn(suffix+"B") != 0 {
			return semantics.Faulty(&semantics.Fault{
				Err: fmt.Errorf("%s may count in powers of 1000 or of 1024", v.Describe()),
				Fix: `to say which, write bytes(concat(..., "B")) or bytes(concat(..., "iB"))`,
			})
		}
	}
	return semantics.Faulty(&semantics.Fault{Err: fmt.Errorf(`%s is not a size such as "95.4MB" or "2 GiB"`, v.Describe())})
}

// bytesIn returns the size of a unit, whose name is ASCII letters in any case, or 0 if there is no such unit.
func bytesIn(unit string) int64 {
	if unit == "" || strings.EqualFold(unit, "b") || strings.EqualFold(unit, "byte") || strings.EqualFold(unit, "bytes") {
		return 1
	}
	power, rest := strings.IndexByte(sizePrefixes, unit[0]|0x20)+1, unit[1:]
	switch {
	case power == 0:
	case strings.EqualFold(rest, "b"):
		return int64(numtext.PowersOfTen[3*power])
	case strings.EqualFold(rest, "i") || strings.EqualFold(rest, "ib"):
		return 1 << (10 * power)
	}
	return 0
}
