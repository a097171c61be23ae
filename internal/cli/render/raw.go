package render

import "strings"

// raw is bare values: one column as it is, and several with tabs between them.
type raw struct {
	painter
	grid
	terminal bool
}

// tabbed keeps a value within its column and its line.
var tabbed = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)

func (r *raw) add(lines string) error { return r.each(lines, r.line) }
func (r *raw) end() error             { return nil }

func (r *raw) line(cells []cell) {
	for i, value := range cells {
		if i > 0 {
			r.char('\t')
		}
		text := value.text()
		if len(cells) > 1 && strings.IndexByte(string(value), '\\') >= 0 {
			text = tabbed.Replace(text)
		}
		if r.terminal {
			text = PrintableLines(text)
		}
		r.write(text)
	}
	r.char('\n')
}
