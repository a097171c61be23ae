package render

import (
	"strings"

	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/semantics"
)

// A level is how a log shows one.
type level struct {
	label string
	color color
}

// severities has one for each four of OpenTelemetry's severity numbers.
var severities = [...]level{
	{"TRACE", faintColor}, {"DEBUG", faintColor}, {"INFO", stringColor}, {"WARN", warnColor}, {"ERROR", errorColor}, {"FATAL", fatalColor},
}

// levels remembers the first levels that it meets, by their JSON.
type levels map[cell]level

func (known levels) of(value cell) level {
	const most, longest = 64, 64
	l, ok := known[value]
	if ok {
		return l
	}
	l = readLevel(value)
	if len(known) < most && len(value) <= longest {
		kept := cell(strings.Clone(string(value)))
		known[kept] = readLevel(kept)
	}
	return l
}

// readLevel names a number only if it is one of pino's own levels.
func readLevel(value cell) level {
	severity, _ := function.Named("severity").With([]function.Argument{{}, {Constant: semantics.String("pino")}}) // it is a scale
	n, isLevel := severity.Apply(semantics.Raw(string(value)), nil).Int64()
	label := Printable(value.text())
	switch {
	case !isLevel:
		return level{label, noColor}
	case value.isNumber() && strings.HasSuffix(label, "0"):
		return severities[(n-1)/4]
	}
	return level{Printable(strings.ToUpper(strings.TrimSpace(value.text()))), severities[(n-1)/4].color}
}
