package render

import (
	"strings"
	"unicode"

	"github.com/winnow/winnow/internal/jsontext"
)

// csv streams if the query names the columns. If not, any row may bring a new one, so all wait for the header.
type csv struct {
	painter
	grid
	held     spool
	terminal bool
	begun    bool
}

func (c *csv) add(lines string) error {
	if c.named {
		return c.print(lines)
	}
	if err := c.each(lines, func([]cell) {}); err != nil {
		return err
	}
	return c.held.hold(lines)
}

func (c *csv) end() error { return c.held.drain(c.print) }

func (c *csv) print(lines string) error {
	if !c.begun && len(c.names) > 0 {
		header := make([]cell, len(c.names))
		for i, name := range c.names {
			header[i] = cell(jsontext.AppendQuoted(nil, name))
		}
		c.begun = true
		c.record(header)
	}
	if err := c.each(lines, c.record); err != nil {
		return err
	}
	return c.out.Flush()
}

func (c *csv) record(cells []cell) {
	for i, value := range cells {
		if i > 0 {
			c.char(',')
		}
		text := ""
		if !value.isEmpty() {
			text = value.text()
		}
		if mayBeFormula(text) {
			text = "'" + text
		}
		if c.terminal {
			text = Printable(text)
		}
		c.field(text, len(cells) == 1)
	}
	c.char('\n')
}

// needsQuotes has the separators that spreadsheets try, so that no part of a text begins a cell.
var needsQuotes = [256]bool{'"': true, ',': true, ';': true, '\t': true, '\r': true, '\n': true}

func (c *csv) field(text string, alone bool) {
	quoted := alone && text == "" // readers skip a blank line
	for i := 0; i < len(text) && !quoted; i++ {
		quoted = needsQuotes[text[i]]
	}
	if !quoted {
		c.write(text)
		return
	}
	c.char('"')
	for part := range strings.SplitAfterSeq(text, `"`) {
		c.write(part)
		if strings.HasSuffix(part, `"`) {
			c.char('"')
		}
	}
	c.char('"')
}

// mayBeFormula reports whether a spreadsheet might evaluate the text. Negative numbers and the "-" of web server logs are safe.
func mayBeFormula(text string) bool {
	for i, r := range text {
		switch r {
		case '=', '+', '@', '\t', '\r', '＝', '＋', '－', '＠':
			return true
		case '-':
			_, problem := jsontext.Check(text[i:])
			return problem != "" && text[i:] != "-"
		}
		if !unicode.IsSpace(r) && unicode.IsGraphic(r) && !jsontext.IsStray(r, text[i:]) { // a spreadsheet may drop the others
			break
		}
	}
	return false
}
