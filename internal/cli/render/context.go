package render

// A place is where a row stands among the matches of a filter. An empty line before the row marks a gap, and a space that it is no match.
type place struct{ afterGap, isContext bool }

// ShowsContext reports whether a format can tell matches from the rows around them. Those for programs cannot.
func ShowsContext(format Format, o Options) bool {
	return format == Log || format == Table || o.Terminal && (format == JSON || format == Pretty)
}

// margin begins the line of a row, if there are context rows.
func (p painter) margin(at place) {
	if !p.hasContext {
		return
	}
	if at.afterGap {
		p.paint(faintColor, "--")
		p.char('\n')
	}
	if at.isContext {
		p.pad(len(matchMark))
	} else {
		p.paint(matchColor, matchMark)
	}
}

const matchMark = "> "
