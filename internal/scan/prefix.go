package scan

import "strings"

// hintRange is how far into a bad line an object is looked for, only to suggest SkipPrefix.
const hintRange = 4096

// findObject returns where the first object with a key begins on the rest of the line, or -1.
func (s *Splitter) findObject(toRead bool) (at int, known bool) {
	distance := hintRange
	if toRead {
		distance = s.options.MaxRowBytes
	}
	window := s.data[:s.pos+min(distance, len(s.Rest()))]
	for at = int(max(int64(s.pos), s.searchedTo-s.base)); ; at++ {
		for at < len(window) && window[at] != '{' && window[at] != '\n' {
			at++
		}
		s.searchedTo = s.base + int64(at)
		switch {
		case at >= len(window):
			return -1, s.final || len(s.Rest()) >= distance
		case window[at] == '\n':
			return -1, true
		case strings.HasPrefix(s.data[at:], `{"`):
			return at, true
		}
		// A search made only for a hint does not wait for the next line. Inside a broken row, a key on the next line belongs to that row.
		key := s.tokenAt(at + 1)
		if (!key.onNewLine || toRead && !s.isInOpenRow()) && (key.first == '"' || !key.known) {
			return at, key.known
		}
	}
}

// skipPrefix moves past a prefix to the object at to. The blanks between them, less one, count as the object's indent.
func (s *Splitter) skipPrefix(to int) {
	prefix := s.data[s.pos:to]
	if s.options.KeepPrefix {
		s.Prefix = strings.Clone(prefix)
	}
	blanks := len(prefix) - len(trimEnd(prefix))
	s.pos, s.indent, s.prefixed = to, max(blanks-1, 0), true
}

// ObjectAfterPrefix returns where the first object with a key begins in one line, or -1 if there is none or it is part of another.
func ObjectAfterPrefix(line string) int {
	at := firstObject(line)
	if at == len(line) || leadsToValue(line[:at], false) {
		return -1
	}
	return at
}

// trimEnd takes white space off the end of text, and any other control characters with it.
func trimEnd(text string) string {
	for text != "" && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

// leadsToValue reports whether text ends as JSON does before an object that is nested in it.
func leadsToValue(text string, isInRow bool) bool {
	text = trimEnd(text)
	if strings.HasSuffix(text, "[") || strings.HasSuffix(text, "},") {
		return true
	}
	text, hasColon := strings.CutSuffix(text, ":")
	text, hasQuote := strings.CutSuffix(trimEnd(text), `"`)
	if !hasColon || !hasQuote {
		return false
	}
	// A key comes after a brace, a comma or, in a row that spans lines, an indent. A phrase that a message quotes comes after a word.
	before := text[:max(strings.LastIndexByte(text, '"'), 0)]
	trimmed := trimEnd(before)
	isIndented := isInRow && len(before)-len(trimmed) > 1
	return trimmed == "" || isIndented || strings.HasSuffix(trimmed, ",") || strings.HasSuffix(trimmed, "{")
}
