package function

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/numtext"
	"github.com/winnow/winnow/semantics"
)

// mask replaces the parts of a message that vary with stars. Words are made of ASCII letters and
// digits alone, so that a number is found in a script that has no spaces, and after "user_".
func mask(v semantics.Value, a *arena.Arena) semantics.Value {
	if v.Kind() != semantics.KindString {
		return Strings.refuse("pattern", v)
	}
	text, out, copied := v.Str(), newBuilder(a), 0
	for i := 0; i < len(text) && out.fault == nil; {
		if byteClasses[text[i]] == 0 {
			i++
			continue
		}
		size, varies := nextToken(text, i)
		if varies {
			out.write(text[copied:i])
			out.write("*")
			copied = i + size
		} else {
			out.fault = a.Check(0)
		}
		i += size
	}
	if copied == 0 && out.fault == nil {
		return v
	}
	out.write(text[copied:])
	return out.value()
}

// A byteClass is a set of the kinds of byte that a token may begin with.
type byteClass uint8

const (
	digitByte byteClass = 1 << iota
	hexByte
	letterByte
	markByte // begins a negative number or an IPv6 address

	wordByte = digitByte | letterByte
)

var byteClasses = func() (classes [256]byteClass) {
	for class, members := range map[byteClass]string{
		digitByte | hexByte:  "0123456789",
		letterByte | hexByte: "abcdefABCDEF",
		letterByte:           "ghijklmnopqrstuvwxyzGHIJKLMNOPQRSTUVWXYZ",
		markByte:             "-:[",
	} {
		for _, c := range []byte(members) {
			classes[c] = class
		}
	}
	return classes
}()

// at reports whether s has a byte of the class at an offset, which may lie outside it.
func (c byteClass) at(s string, i int) bool {
	return uint(i) < uint(len(s)) && byteClasses[s[i]]&c != 0
}

// skip returns the end of the run of the class that starts at an offset.
func (c byteClass) skip(s string, i int) int {
	for c.at(s, i) {
		i++
	}
	return i
}

// nextToken returns the length of what starts at an offset, and whether it is to be masked.
func nextToken(text string, i int) (size int, varies bool) {
	s := text[i:]
	switch inWord := wordByte.at(text, i-1); {
	case inWord && digitByte.at(s, 0): // after a unit, as in 1h30m
		return numberLength(s), true
	case inWord:
		return max(letterByte.skip(s, 0), 1), false
	case s[0] == '-' && digitByte.at(s, 1) && (i == 0 || strings.IndexByte(" =:,([", text[i-1]) >= 0):
		size, _ = nextToken(text, i+1)
		return 1 + size, true
	case markByte.at(s, 0):
		size = ipv6Length(s)
		return max(size, 1), size > 0
	}
	word := wordByte.skip(s, 0)
	if size = max(idLength(s, word), dateLength(s, word)); size > 0 {
		return size, true
	}
	if digitByte.at(s, 0) {
		return max(numberLength(s), clockLength(s)), true
	}
	for digitByte.at(s, word-1) && strings.HasPrefix(s[word:], ".") && digitByte.at(s, word+1) { // as in v1.2
		word = digitByte.skip(s, word+1)
	}
	return word, false
}

// numberLength measures digits with any exponent. Those joined by dots or colons are one, which covers IPv4 addresses and ports.
func numberLength(s string) int {
	end := jsontext.SkipDigits(s, 0)
	for end+1 < len(s) {
		isJoined := (s[end] == '.' || s[end] == ':') && digitByte.at(s, end+1)
		isThousands := s[end] == ',' && jsontext.SkipDigits(s, end+1) == end+len(",000") && !letterByte.at(s, end+len(",000"))
		switch {
		case isJoined || isThousands:
			end = jsontext.SkipDigits(s, end+1)
		case (s[end] == 'e' || s[end] == 'E') && digitByte.at(s, numtext.SkipSign(s, end+1)):
			return jsontext.SkipDigits(s, numtext.SkipSign(s, end+1))
		default:
			return end
		}
	}
	return end
}

// idLength measures the hex id, UUID, MAC or IPv6 address whose first word has the given length, or returns 0.
func idLength(s string, word int) int {
	// Shorter ones may be words, such as "ec2" and "defaced".
	const shortestWithDigits, shortestOfLetters = 6, 8
	if word > 2 && s[0] == '0' && (s[1] == 'x' || s[1] == 'X') && hexByte.skip(s, 2) == word {
		return word
	}
	if hexByte.skip(s, 0) != word {
		return 0
	}
	if word < len(s) && (s[word] == '-' || s[word] == ':') {
		if size := max(shapeLength(s, idShapes), ipv6Length(s)); size > 0 {
			return size
		}
	}
	digits := digitByte.skip(s, 0)
	hasLaterDigit := letterByte.skip(s, digits) < word
	switch {
	case digits == word: // a number, which may go on
		return 0
	case digits > 0 && hasLaterDigit, word >= shortestWithDigits && (digits > 0 || hasLaterDigit), word >= shortestOfLetters:
		return word
	}
	return 0
}

// ipv6Length measures an address, perhaps in brackets with a port, or returns 0. One with no digit is taken for a name, as in "Face::add".
func ipv6Length(s string) int {
	const longest, groups = len("ffff:ffff:ffff:ffff:ffff:ffff:255.255.255.255"), 8
	start := 0
	if s[0] == '[' {
		start = 1
	}
	end := start
	for end < len(s) && end-start <= longest && (hexByte.at(s, end) || s[end] == ':' || s[end] == '.' && digitByte.at(s, end+1)) {
		end++
	}
	if end-start > longest || wordByte.at(s, end) && s[end-1] != ':' {
		return 0
	}
	address := strings.TrimRight(s[start:end], ":")
	if strings.HasPrefix(s[start+len(address):], "::") && !wordByte.at(s, end) {
		address = s[start : start+len(address)+len("::")]
	}
	isWhole := strings.Contains(address, "::") || strings.Count(address, ":") >= groups-1
	isAfterColon := strings.HasPrefix(address, ":") && !strings.HasPrefix(address, "::")
	if !isWhole || isAfterColon || !strings.ContainsAny(address, "0123456789") {
		return 0
	}
	end = start + len(address)
	switch {
	case start == 0:
		return end
	case strings.HasPrefix(s[end:], "]:") && digitByte.at(s, end+2):
		return digitByte.skip(s, end+2)
	}
	return 0 // the brackets stay, as they would around any other address
}

// dateLength measures the date, with any time of day, whose first word has the given length, or returns 0.
func dateLength(s string, word int) int {
	var end int
	switch {
	case word == len("Jan") && (beginsWithName(s, monthNames) || beginsWithName(s, weekdayNames)):
		end = shapeLength(s, namedDateShapes)
	case digitByte.at(s, 0) && (word == len(s) || strings.IndexByte("-/ ", s[word]) >= 0 || word >= len("20060102T150405")):
		end = shapeLength(s, dateShapes)
	}
	if end > 0 && end < len(s) && strings.IndexByte("T :_", s[end]) >= 0 {
		if clock := clockLength(s[end+1:]); clock > 0 {
			return end + 1 + clock
		}
	}
	return end
}

// clockLength measures a time of day with any zone, or returns 0.
func clockLength(s string) int {
	if matchShape(s, "#:00") == 0 {
		return 0
	}
	end := numberLength(s)
	if strings.HasPrefix(s[end:], ",") && digitByte.at(s, end+1) {
		end = digitByte.skip(s, end+1)
	}
	return end + shapeLength(s[end:], zoneShapes)
}

// In a shape, 0 is a digit, # one or two, x a hex digit, + a sign, m a month and w a weekday. A longer one comes before its prefix.
var (
	idShapes   = []string{"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx", "xx:xx:xx:xx:xx:xx", "xx-xx-xx-xx-xx-xx"}
	dateShapes = []string{
		"0000-00-00", "0000/00/00", "#/#/0000", "#-#-0000", "#/m/0000", "#-m-0000", "# m 0000", "00000000T000000Z", "00000000T000000",
	}
	namedDateShapes = []string{
		"w, # m 0000", "w m # 00:00:00 0000", "w m  # 00:00:00 0000", "w m #", "w m  #", "m #, 0000", "m # 0000", "m #", "m  #",
	}
	zoneShapes = []string{"Z", "+00:00", "+0000", " +0000 UTC", " +0000", " +00:00", " UTC", " GMT", " AM", " PM"}

	monthNames   = strings.Fields("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec")
	weekdayNames = strings.Fields("Mon Tue Wed Thu Fri Sat Sun")
)

// shapeLength measures the first of the shapes that s begins with, or returns 0. None ends within a word, but for the T of a time.
func shapeLength(s string, shapes []string) int {
	for _, shape := range shapes {
		end := matchShape(s, shape)
		if end > 0 && (!wordByte.at(s, end) || s[end] == 'T' && digitByte.at(s, end+1)) {
			return end
		}
	}
	return 0
}

func matchShape(s, shape string) (end int) {
	for i := range len(shape) {
		if end == len(s) {
			return 0
		}
		fits, size := s[end] == shape[i], 1
		switch shape[i] {
		case '0':
			fits = digitByte.at(s, end)
		case '#':
			fits = digitByte.at(s, end)
			if digitByte.at(s, end+1) {
				size++
			}
		case 'x':
			fits = hexByte.at(s, end)
		case '+':
			fits = fits || s[end] == '-'
		case 'm':
			fits, size = beginsWithName(s[end:], monthNames), len("Jan")
		case 'w':
			fits, size = beginsWithName(s[end:], weekdayNames), len("Mon")
		}
		if !fits {
			return 0
		}
		end += size
	}
	return end
}

// beginsWithName reports whether s begins with one of some names, each a capital and two small letters.
func beginsWithName(s string, names []string) bool {
	return len(s) >= 3 && s[0] <= 'Z' && s[1] >= 'a' && slices.Contains(names, s[:3])
}
