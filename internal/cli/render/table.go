package render

const (
	gutter = 2
	// widestColumn keeps one huge value from padding every row. That value just pushes its own row out of line.
	widestColumn = 200
)

// A table waits for all its rows, to fit the columns to them. A live one widens as it goes.
type table struct {
	painter
	grid
	shapes        []shape
	held          spool
	live          bool
	begun         bool
	pendingSpaces int // spaces that are written only if text follows
}

type shape struct {
	width   int
	hasText bool // otherwise it has only numbers, which align right
}

func (t *table) add(lines string) error {
	if err := t.each(lines, t.fit); err != nil {
		return err
	}
	if t.live {
		return t.print(lines, t.row)
	}
	return t.held.hold(lines)
}

func (t *table) end() error {
	return t.held.drain(func(lines string) error { return t.print(lines, t.row) })
}

func (t *table) fit(cells []cell) {
	for i, value := range cells {
		if i == len(t.shapes) {
			t.shapes = append(t.shapes, shape{width: min(width(Printable(t.names[i])), widestColumn)})
		}
		s := &t.shapes[i]
		if w := width(Printable(value.text())); w <= widestColumn {
			s.width = max(s.width, w)
		}
		s.hasText = s.hasText || !value.isEmpty() && !value.isNumber()
	}
}

func (t *table) print(lines string, row func([]cell)) error {
	if !t.begun && len(t.shapes) > 0 {
		t.margin(place{isContext: true})
		for i := range t.shapes {
			t.place(i, keyColor, t.names[i])
		}
		t.endLine()
		t.begun = true
	}
	if err := t.each(lines, row); err != nil {
		return err
	}
	return t.out.Flush()
}

func (t *table) row(cells []cell) {
	t.margin(t.at)
	t.placeAll(cells)
	t.endLine()
}

func (t *table) placeAll(cells []cell) {
	for i, value := range cells {
		if value.isEmpty() {
			t.place(i, faintColor, value.text())
		} else {
			t.place(i, noColor, value.text())
		}
	}
}

func (t *table) place(column int, c color, text string) {
	text = Printable(text)
	spare := max(0, t.shapes[column].width-width(text))
	if !t.shapes[column].hasText {
		t.pendingSpaces += spare
		spare = 0
	}
	t.put(c, text)
	t.pendingSpaces += spare + gutter
}

func (t *table) put(c color, text string) {
	if text != "" {
		t.pad(t.pendingSpaces)
		t.paint(c, text)
		t.pendingSpaces = 0
	}
}

func (t *table) endLine() {
	t.char('\n')
	t.pendingSpaces = 0
}
