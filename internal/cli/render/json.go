package render

import "github.com/winnow/winnow/internal/jsontext"

// styled is JSON for a person to read. Its escapes leave each value as it was.
type styled struct {
	painter
	indented bool
}

func (styled) end() error { return nil }

func (s styled) add(lines string) error {
	for row, at := range rowsOf(lines) {
		s.margin(at)
		s.value(row, 0, 0)
		s.char('\n')
	}
	return nil
}

// value writes the value that begins at row[i], and returns its end.
func (s styled) value(row string, i, depth int) (end int) {
	opening := row[i]
	if opening != '{' && opening != '[' {
		end = jsontext.SkipValue(row, i)
		s.paint(colorOf(row[i:end]), Printable(row[i:end]))
		return end
	}
	s.char(opening)
	i, more := jsontext.Next(row, i+1)
	for more {
		s.newLine(depth + 1)
		if opening == '{' {
			i = s.key(row, i)
		}
		i, more = jsontext.Next(row, s.value(row, i, depth+1))
		if more {
			s.char(',')
		} else {
			s.newLine(depth)
		}
	}
	s.char(row[i-1])
	return i
}

// key writes the key that begins at row[i], and returns where its value begins.
func (s styled) key(row string, i int) int {
	end := jsontext.SkipValue(row, i)
	s.paint(keyColor, Printable(row[i:end]))
	s.char(':')
	if s.indented {
		s.char(' ')
	}
	return jsontext.SkipSpace(row, jsontext.SkipSpace(row, end)+len(":"))
}

func (s styled) newLine(depth int) {
	if s.indented {
		s.char('\n')
		if s.hasContext {
			s.pad(len(matchMark))
		}
		s.pad(2 * depth)
	}
}
