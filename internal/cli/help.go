package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/plan"
)

const intro = `Usage: winnow [flags] QUERY [FILE|URL...]

Filter, sort and group JSON logs. With no FILE, or for "-", read standard input.

Examples:
  winnow --describe app.log
  winnow -o log -C 3 'level == "error"' app.log
  winnow 'level == "error" and time > now-1h' app.log
  winnow '"timeout"' app.log app.log.1.gz
  winnow -o table 'sort latency_ms desc | limit 10 | select time, http.path' app.log
  winnow -o bars 'http.status >= 500 | count by bucket(time, 5m)' app.log
  winnow -o csv 'stats count(status >= 500) / count() as rate, p99(ms) by route' app.log
  winnow --follow 'level in ["warn", "error"]' app.log
  winnow --at Records 'count by eventName | sort count desc' trail.json.gz
  docker compose logs | winnow --skip-prefix 'level == "error"'

A query is steps with | between them. The empty query '' keeps every row.
%s
search "TEXT" in FIELD is fuzzy: "port" also finds "post_order_trait", and the
best rows come first. For the exact text, use contains.
`

const outro = `
Exit status: 0 if all went well; 1 if reading or writing failed, or bad rows
were dropped with a warning and without -e; 2 for a bad query or flag.
Manual: https://github.com/winnow/winnow#docs
`

// help lists the flags itself, since pflag would put [=true|false] after each switch.
func help() string {
	text := fmt.Sprintf(intro, language())
	for _, group := range new(options).flagGroups() {
		text += "\n" + group.title + ":\n"
		group.VisitAll(func(flag *pflag.Flag) {
			short := ""
			if flag.Shorthand != "" {
				short = "-" + flag.Shorthand + ","
			}
			argument, usage := pflag.UnquoteUsage(flag)
			text += fmt.Sprintf("  %3s --%-18s %s\n", short, flag.Name+" "+strings.ToUpper(argument), usage)
		})
	}
	return text + outro
}

func version() string {
	number := "(unknown)"
	if build, ok := debug.ReadBuildInfo(); ok {
		number = build.Main.Version
	}
	return fmt.Sprintf("winnow %s %s %s/%s\n", number, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// language lists what a query can have, from the lists that the parser reads.
func language() string {
	text := wrap("steps", plan.Usages(), ",") +
		wrap("conditions", strings.Fields("== != < <= > >= in between contains startswith endswith matches and or not ignorecase exists() any() all() none()"), "") +
		`  values      a.b  a[0]  a["x.y"]  :NAME  a function  + - * / %` + "\n" +
		`              on the right of a test, a path begins with a dot: ms > .budget` + "\n\nFunctions:\n"
	for _, f := range function.All {
		text += fmt.Sprintf("  %-30s %s\n", f.Signature(), f.Help)
	}
	text += "\nAggregates:\n"
	for _, d := range aggregate.Descriptors() {
		text += fmt.Sprintf("  %-30s %s\n", d.Signature(), d.Help)
	}
	return text
}

// wrap puts words after a label, on as many lines as they need.
func wrap(label string, words []string, separator string) (text string) {
	const width = 79
	line := fmt.Sprintf("  %-11s", label)
	for _, word := range words {
		if len(line)+len(" "+word+separator) > width {
			text += line + "\n"
			line = fmt.Sprintf("  %-11s", "")
		}
		line += " " + word + separator
	}
	return text + strings.TrimSuffix(line, separator) + "\n"
}
