package field

import (
	"strings"

	"github.com/winnow/winnow/internal/syntax"
)

// Split reads a path that is only keys with dots between them, as Go code may give it.
func Split(text string) (Path, error) {
	c := syntax.NewCursor(text)
	var segments []segment
	for key := range strings.SplitSeq(c.Rest(), ".") {
		if key == "" {
			c.FailAt(c.Pos, `expected a key; an empty one is written [""]`)
			break
		}
		segments = appendSegment(&c, segments, plainSegment(key))
		c.Pos = min(c.Pos+len(key)+1, len(text))
	}
	return newPath(segments), c.Finish("")
}

// Scan takes a path from a query.
func Scan(c *syntax.Cursor) Path {
	var segments []segment
	start := c.Skip()
	word := c.Word()
	switch {
	case word != "":
		segments = append(segments, plainSegment(word))
	case c.AtString():
		c.FailAt(start, `expected a field; a key in quotes is written ["key"]`)
	case c.Peek() == '[' || strings.HasPrefix(c.Rest(), ".["):
	case !c.Adjacent("."):
		c.Expected("a field")
	case syntax.LeadingWord(c.Rest()) != "":
		c.FailAt(start, "a path has no dot before its first key")
	default:
		return Path{}
	}
	segments = scanSegments(c, segments)
	if len(segments) == 1 && needsQuotes(segments[0].key) {
		segments[0].quoted = false // such a path has one spelling, so it must have one form
	}
	return newPath(segments)
}

// ScanSuffix takes the path that follows a call, which is "." if there is none.
func ScanSuffix(c *syntax.Cursor) Path { return newPath(scanSegments(c, nil)) }

func scanSegments(c *syntax.Cursor, segments []segment) []segment {
	for {
		var next segment
		dotted := c.Adjacent(".")
		switch {
		case c.Adjacent("["):
			next = scanBracketed(c, dotted)
		case !dotted:
			return segments
		case syntax.LeadingWord(c.Rest()) == "":
			c.FailAt(c.Pos, "expected a key after the dot")
		default:
			next = plainSegment(c.Word())
		}
		segments = appendSegment(c, segments, next)
	}
}

// scanBracketed takes an index or a quoted key. After a dot, quotes only spell
// an ordinary segment that has unusual characters.
func scanBracketed(c *syntax.Cursor, dotted bool) (s segment) {
	switch {
	case c.AtString() && dotted:
		s = plainSegment(c.Quoted())
	case c.AtString():
		s = segment{key: c.Quoted(), quoted: true}
	case isInteger(c.PeekWord()):
		s = plainSegment(c.Word())
	default:
		c.Expected("an index or a key in quotes")
	}
	if c.Peek() == ',' {
		c.FailAt(c.Pos, "a path has one key or index in brackets; an array is written out only as the operand of a test, or given as a parameter")
	}
	c.Expect("]")
	return s
}

func appendSegment(c *syntax.Cursor, segments []segment, s segment) []segment {
	if len(segments) == MaxSegments {
		c.FailAt(c.Pos, "a path has more than %d segments", MaxSegments)
		return segments
	}
	return append(segments, s)
}
