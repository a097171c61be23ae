package jsontext

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// MaxDepth is the default limit on nesting.
const MaxDepth = 512

// phase is what a suspended Validator expects next.
type phase uint8

const (
	atValue phase = iota
	atFirstElement
	atFirstKey
	atKey
	atColon
	inKey
	inString
	inLongNumeral
	afterValue
)

// A Validator checks one value against RFC 8259 in a single pass, and records
// where the values of Keys lie. It can suspend at the end of the text that it
// has and go on when there is more, so its work is linear however the text arrives.
type Validator struct {
	Keys     *Keys
	MaxDepth int
	Lenient  bool // accept bytes that are not UTF-8, NaN and the infinities
	anyBytes bool // accept bytes that are not UTF-8
	OneLine  bool // a line break is Unexpected
	Offsets

	pos        int
	phase      phase
	closers    []byte // the closing bracket of each open array or object
	object     *Keys  // the innermost open object that is in Keys
	member     *Keys  // the key whose value comes next, if it is in Keys
	keyStart   int
	keyEscaped bool
	buffer     []byte
}

var noKeys Keys

// Reset readies v for a new value.
func (v *Validator) Reset() {
	if v.Keys == nil {
		v.Keys = &noKeys
	}
	v.Offsets.Reset(v.Keys)
	v.pos, v.phase, v.closers, v.object, v.member = 0, atValue, v.closers[:0], v.Keys, nil
}

// Forget stops recording offsets, so that the caller can discard the text scanned so far, and returns
// the length of that text. The text of the next Run must begin after it.
func (v *Validator) Forget() (passed int) {
	passed = v.pos
	v.pos, v.object, v.member, v.keyStart, v.keyEscaped = 0, &noKeys, nil, 0, false
	return passed
}

// Run scans the value at the start of s, and returns its end or the place of a
// problem. After Incomplete, Run may be called again with s extended; after a
// Passable problem, with the same s.
func (v *Validator) Run(s string) (int, Problem) {
	i := v.pos
	var hasEscapes bool
	var p Problem
	switch v.phase {
	case atValue:
	case atFirstElement:
		goto firstElement
	case atFirstKey:
		goto firstKey
	case atKey:
		goto key
	case atColon:
		goto colon
	case inKey:
		goto keyText
	case inString:
		goto stringText
	case inLongNumeral:
		goto longNumeral
	case afterValue:
		goto next
	}

value:
	i = v.skipSpace(s, i)
	if i == len(s) {
		return v.suspend(i, atValue, Incomplete)
	}
	switch s[i] {
	case '"':
		v.recordStart(i)
		i++
		goto stringText
	case '{':
		i++
		if v.open(i-1, '}') {
			return v.suspend(i, atFirstKey, TooDeep)
		}
		goto firstKey
	case '[':
		i++
		if v.open(i-1, ']') {
			return v.suspend(i, atFirstElement, TooDeep)
		}
		goto firstElement
	}
	switch stop, p := ScanBare(s, i, v.Lenient); p {
	case OK:
		v.recordStart(i)
		i = stop
		goto scalarEnd
	case Incomplete:
		return v.suspend(i, atValue, p)
	case LongNumeral:
		return v.suspend(stop, inLongNumeral, p)
	default:
		return v.suspend(stop, afterValue, p)
	}

longNumeral:
	for i < len(s) && strings.IndexByte("0123456789+-.eE", s[i]) >= 0 {
		i++
	}
	if i == len(s) {
		return v.suspend(i, inLongNumeral, Incomplete)
	}
	goto next

stringText:
	i, hasEscapes, p = ScanString(s, i, v.Lenient || v.anyBytes)
	if hasEscapes {
		v.Escaped = true
	}
	if p != OK {
		return v.suspend(i, inString, p)
	}
	i++

scalarEnd:
	if v.member != nil {
		v.Set(v.member.End(), i)
		v.member = nil
	}

next:
	if len(v.closers) == 0 {
		return i, OK
	}
	i = v.skipSpace(s, i)
	if i == len(s) {
		return v.suspend(i, afterValue, Incomplete)
	}
	if s[i] != ',' {
		goto closer
	}
	i++
	if v.closers[len(v.closers)-1] == ']' {
		goto value
	}

key:
	i = v.skipSpace(s, i)
	if i == len(s) {
		return v.suspend(i, atKey, Incomplete)
	}
	if s[i] != '"' {
		return i, Unexpected
	}
	i++
	v.keyStart, v.keyEscaped = i, false

keyText:
	i, hasEscapes, p = ScanString(s, i, v.Lenient || v.anyBytes)
	if hasEscapes {
		v.keyEscaped = true
	}
	if p != OK {
		return v.suspend(i, inKey, p)
	}
	if v.object.depth+1 == len(v.closers) && v.object.bloom != 0 {
		v.findMember(s[v.keyStart:i])
	}
	i++

colon:
	i = v.skipSpace(s, i)
	if i == len(s) {
		return v.suspend(i, atColon, Incomplete)
	}
	if s[i] != ':' {
		return i, Unexpected
	}
	i++
	goto value

firstKey:
	i = v.skipSpace(s, i)
	if i == len(s) {
		return v.suspend(i, atFirstKey, Incomplete)
	}
	if s[i] != '}' {
		goto key
	}
	goto closer

firstElement:
	i = v.skipSpace(s, i)
	if i == len(s) {
		return v.suspend(i, atFirstElement, Incomplete)
	}
	if s[i] != ']' {
		goto value
	}

closer:
	if s[i] != v.closers[len(v.closers)-1] {
		return i, Unexpected
	}
	i++
	v.closers = v.closers[:len(v.closers)-1]
	if v.object.depth == len(v.closers) && v.object.parent != nil {
		v.Set(v.object.End(), i)
		v.object = v.object.parent
	}
	goto next
}

func (v *Validator) suspend(i int, next phase, p Problem) (int, Problem) {
	v.pos, v.phase = i, next
	if p == BadUTF8 {
		v.pos++
	}
	return i, p
}

// open enters the object or array at i, and reports whether it is the first to exceed MaxDepth.
func (v *Validator) open(i int, closer byte) (tooDeep bool) {
	v.recordStart(i)
	if v.member != nil {
		v.object, v.member = v.member, nil
	}
	v.closers = append(v.closers, closer)
	return len(v.closers) == v.MaxDepth+1
}

func (v *Validator) recordStart(i int) {
	if v.member != nil {
		v.Set(v.member.Start(), i)
	}
}

func (v *Validator) findMember(key string) {
	if v.keyEscaped {
		v.buffer = AppendUnescaped(v.buffer[:0], key)
		key = AsString(v.buffer)
	}
	v.member = v.object.Find(key)
}

func (v *Validator) skipSpace(s string, i int) int {
	for ; i < len(s) && s[i] <= ' '; i++ {
		if c := s[i]; c == '\n' && !v.OneLine {
			v.Lines++
		} else if c != ' ' && c != '\t' && c != '\r' {
			break
		}
	}
	return i
}

// Describe puts into words a problem that Run found at s[at].
func (v *Validator) Describe(p Problem, s string, at int) string {
	switch p {
	case Incomplete:
		return "the JSON is cut short"
	case BadEscape:
		return "a string has an invalid escape"
	case NonFinite:
		return "NaN and Infinity are not JSON"
	case BadUTF8:
		return fmt.Sprintf("byte 0x%02X is not UTF-8", s[at])
	case LongNumeral:
		return fmt.Sprintf("a numeral is longer than %d characters", MaxNumeral)
	case HugeNumeral:
		return "a numeral is beyond the range of float64"
	case TooDeep:
		return fmt.Sprintf("the JSON nests more than %d levels deep", v.MaxDepth)
	}
	switch c := s[at]; {
	case c == '\n' || c == '\r':
		return "the JSON is cut short at the end of a line"
	case p == ControlInString:
		return fmt.Sprintf("a string has the unescaped control character %q", c)
	case c >= utf8.RuneSelf:
		return fmt.Sprintf("unexpected byte 0x%02X in JSON", c)
	default:
		return fmt.Sprintf("unexpected %q in JSON", c)
	}
}

// Check validates s as one value of any kind, and returns it without the white
// space around it, or else why it is not valid.
func Check(s string) (value, problem string) { return check(s, false) }

// CheckAnyBytes is Check for text whose strings need not be UTF-8.
func CheckAnyBytes(s string) (value, problem string) { return check(s, true) }

func check(s string, anyBytes bool) (value, problem string) {
	v := Validator{MaxDepth: MaxDepth, anyBytes: anyBytes}
	v.Reset()
	s = s[SkipSpace(s, 0):]
	if s != "" && s[0] != '{' && s[0] != '[' && s[0] != '"' {
		s += " " // the space shows that a numeral is complete
	}
	end, p := v.Run(s)
	if p != OK {
		return "", v.Describe(p, s, end)
	}
	if rest := SkipSpace(s, end); rest < len(s) {
		return "", v.Describe(Unexpected, s, rest)
	}
	return s[:end], ""
}
