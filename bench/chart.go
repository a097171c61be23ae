package main

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"strings"
)

// The chart has its own background, so that it reads the same on a light and on a dark page.
const (
	paper, ink, faint = "#f6f8fa", "#1f2328", "#d0d7de"
	met, missed       = "#2f7ed8", "#e8710a"

	columnWidth, labelWidth = 600, 280
	top, lineHeight         = 62, 16
	lowest, highest         = 0.1, 1000 // the ends of the scale
	perTenfold              = 64        // pixels
)

// A bar is a ratio that has a target.
type bar struct {
	table, workload string
	ratio, target   float64
}

// chart draws a panel for each table, in two columns. Bars start at 1x on a log scale.
func chart(bars []bar) []byte {
	var body bytes.Buffer
	var heights [2]int
	for _, panel := range byTable(bars) {
		column := 0
		if heights[1] < heights[0] {
			column = 1
		}
		fmt.Fprintf(&body, `<g transform="translate(%d %d)">`+"\n", column*columnWidth, top+heights[column])
		heights[column] += drawPanel(&body, panel)
		body.WriteString("</g>\n")
	}
	width, height := 2*columnWidth, top+max(heights[0], heights[1])
	if heights[1] == 0 {
		width = columnWidth
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="11" fill=%[3]q>
<rect width="%[1]d" height="%[2]d" rx="6" fill=%[4]q/>
<text x="16" y="24" font-size="15" font-weight="bold">The peer's time over winnow's</text>
<text x="16" y="42">A log scale, on which a bar to the left of 1x is a loss. A tick marks the target, and orange a miss.</text>
%[5]s</svg>
`, width, height, ink, paper, body.Bytes())
}

func byTable(bars []bar) (panels [][]bar) {
	for i, b := range bars {
		if i == 0 || b.table != bars[i-1].table {
			panels = append(panels, nil)
		}
		panels[len(panels)-1] = append(panels[len(panels)-1], b)
	}
	return panels
}

func drawPanel(svg *bytes.Buffer, bars []bar) (height int) {
	bottom := (len(bars) + 1) * lineHeight
	fmt.Fprintf(svg, `<text x="16" y="10" font-size="12" font-weight="bold">%s</text>`+"\n", html.EscapeString(bars[0].table))
	for ratio := 1.0; ratio < highest; ratio *= 10 {
		fmt.Fprintf(svg, `<path d="M%[1]d %[2]dV%[3]d" stroke=%[4]q/><text x="%[1]d" y="%[5]d" text-anchor="middle">%[6]vx</text>`+"\n",
			position(ratio), lineHeight, bottom, faint, bottom+12, ratio)
	}
	for i, b := range bars {
		y, color, value := (i+1)*lineHeight, met, fmt.Sprintf("%.2fx", b.ratio)
		if b.ratio < b.target {
			color, value = missed, value+", missed"
		}
		from, to := position(min(b.ratio, 1)), position(max(b.ratio, 1))
		fmt.Fprintf(svg, `<text x="%d" y="%d" text-anchor="end">%s</text>`, labelWidth-8, y+12, html.EscapeString(strings.ReplaceAll(b.workload, "`", "")))
		fmt.Fprintf(svg, `<rect x="%d" y="%d" width="%d" height="10" fill=%q/>`, from, y+3, max(to-from, 1), color)
		fmt.Fprintf(svg, `<path d="M%d %dv14" stroke=%q stroke-width="2"/>`, position(b.target), y+1, ink)
		fmt.Fprintf(svg, `<text x="%d" y="%d">%s</text>`+"\n", max(to, position(b.target))+6, y+12, value)
	}
	return bottom + 2*lineHeight
}

func position(ratio float64) int {
	return labelWidth + int(math.Round(perTenfold*math.Log10(min(max(ratio, lowest), highest)/lowest)))
}
