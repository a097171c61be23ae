package render

import "bufio"

type color string

const (
	noColor     color = ""
	keyColor    color = "\x1b[1;34m"
	stringColor color = "\x1b[32m"
	scalarColor color = "\x1b[36m"
	faintColor  color = "\x1b[2m"
	warnColor   color = "\x1b[33m"
	errorColor  color = "\x1b[31m"
	fatalColor  color = "\x1b[1;31m"
	matchColor  color = "\x1b[1;35m"
	reset             = "\x1b[0m"
)

func colorOf(scalar string) color {
	switch scalar[0] {
	case '"':
		return stringColor
	case 'n':
		return faintColor
	}
	return scalarColor
}

// A painter writes to a buffer, whose Flush reports any error.
type painter struct {
	out        *bufio.Writer
	colored    bool
	hasContext bool
}

func (p painter) char(c byte)       { _ = p.out.WriteByte(c) }
func (p painter) write(text string) { _, _ = p.out.WriteString(text) }

func (p painter) paint(c color, text string) {
	if !p.colored || c == noColor {
		p.write(text)
		return
	}
	p.write(string(c))
	p.write(text)
	p.write(reset)
}

func (p painter) pad(n int) {
	const spaces = "                                "
	for ; n > 0; n -= len(spaces) {
		p.write(spaces[:min(n, len(spaces))])
	}
}
