package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

// A Screen is an io.Writer of JSON Lines that keeps only as many as a terminal can show.
type Screen struct {
	Height   int  // in lines, with the footer
	KeepsEnd bool // the last rows are the newest, and so matter most
	IsPart   bool // earlier rows have been left out already, so the total is not known

	rows  []string
	total int
}

func (s *Screen) Write(lines []byte) (int, error) {
	for line := range strings.Lines(string(lines)) {
		s.total++
		if len(s.rows) < s.Height {
			s.rows = append(s.rows, strings.Clone(line))
		} else if s.KeepsEnd {
			s.rows = append(s.rows[1:], line)
		}
	}
	return len(lines), nil
}

// Lines formats the rows that fit, and a footer that ends with a note. No line is as wide as the screen.
func (s *Screen) Lines(format Format, o Options, note string) ([]string, error) {
	o.Live = false
	room := max(s.Height-1, 1)
	var lines []string
	for {
		var text strings.Builder
		w := New(&text, format, o)
		if _, err := w.Write([]byte(strings.Join(s.rows, ""))); err != nil {
			return nil, err
		}
		if err := w.Close(); err != nil {
			return nil, err
		}
		lines = slices.Collect(strings.Lines(text.String()))
		if len(lines) <= room || len(s.rows) <= 1 {
			break
		}
		if s.KeepsEnd {
			s.rows = s.rows[1:]
		} else {
			s.rows = s.rows[:len(s.rows)-1]
		}
	}
	footer := s.footer()
	if len(lines) > room {
		lines, footer = lines[:room], footer+", cut short"
	}
	footer = "(" + footer + Printable(note) + ")"
	if o.Color {
		footer = string(faintColor) + footer + reset
	}
	lines = append(lines, footer)
	for i, line := range lines {
		lines[i] = fit(strings.TrimSuffix(line, "\n"), o.Width-1)
	}
	return lines, nil
}

func (s *Screen) footer() string {
	switch {
	case len(s.rows) == s.total:
		return "so far"
	case s.IsPart:
		return fmt.Sprintf("the last %d rows so far", len(s.rows))
	case s.KeepsEnd:
		return fmt.Sprintf("the last %d of %d rows so far", len(s.rows), s.total)
	}
	return fmt.Sprintf("the first %d of %d rows so far", len(s.rows), s.total)
}

// fit cuts a line to a width, and shows that it has. The only escapes in it are the colours of this package.
func fit(line string, room int) string {
	line = strings.ReplaceAll(line, "\t", "    ")
	var kept strings.Builder
	for rest := line; rest != ""; {
		text, escaped, _ := strings.Cut(rest, "\x1b")
		code, after, hasCode := strings.Cut(escaped, "m")
		if width(text) > room || width(text) == room && after != "" {
			kept.WriteString(runewidth.Truncate(text, room-1, "") + "…")
			if text != line {
				kept.WriteString(reset)
			}
			break
		}
		kept.WriteString(text)
		if hasCode {
			kept.WriteString("\x1b" + code + "m")
		}
		rest, room = after, room-width(text)
	}
	return kept.String()
}
