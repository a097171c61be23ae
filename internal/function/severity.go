package function

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

// OpenTelemetry's severity numbers. Each name has the three numbers after it too.
const (
	severityUnspecified = 0
	severityTrace       = 1
	severityDebug       = 5
	severityInfo        = 9
	severityWarn        = 13
	severityError       = 17
	severityFatal       = 21
	highestSeverity     = 24
)

// severityNamed follows appendix B of OpenTelemetry's log data model, and has the usual abbreviations too.
func severityNamed(lower []byte) int64 {
	switch string(lower) {
	case "trace", "trc", "trce", "finest":
		return severityTrace
	case "debug", "dbg", "dbug", "verbose", "finer":
		return severityDebug
	case "fine":
		return severityDebug + 1
	case "config":
		return severityDebug + 2
	case "info", "inf", "information", "informational":
		return severityInfo
	case "notice":
		return severityInfo + 1
	case "warn", "wrn", "warning":
		return severityWarn
	case "error", "err", "severe":
		return severityError
	case "crit", "critical", "dpanic":
		return severityError + 1
	case "alert", "panic":
		return severityError + 2
	case "fatal", "ftl", "emerg", "emergency":
		return severityFatal
	}
	return severityUnspecified
}

// A scale is how one logger numbers its levels. The zero scale has no numbers.
type scale struct {
	name     string
	severity func(level int64) (severity int64, ok bool)
}

const scaleNames = `"pino", "python", "syslog", "slog" or "otel"`

// A level of the user's own in pino or Python counts as the named one below it.
var scales = map[string]func(level int64) (int64, bool){
	"pino": func(level int64) (int64, bool) {
		return severityTrace + (level/10-1)*4, 10 <= level && level < 70
	},
	"python": func(level int64) (int64, bool) {
		if level == 0 { // NOTSET
			return severityUnspecified, true
		}
		return severityTrace + level/10*4, 0 < level && level < 60
	},
	"syslog": func(level int64) (int64, bool) {
		severities := [...]int64{severityFatal, severityError + 2, severityError + 1, severityError, severityWarn, severityInfo + 1, severityInfo, severityDebug}
		if level < 0 || level >= int64(len(severities)) {
			return 0, false
		}
		return severities[level], true
	},
	"slog": func(level int64) (int64, bool) { return shiftSeverity(severityInfo, level), true },
	"otel": func(level int64) (int64, bool) { return level, 0 <= level && level <= highestSeverity },
}

// shiftSeverity adds one of slog's offsets, which has no bounds, and keeps the sum within OpenTelemetry's.
func shiftSeverity(severity, offset int64) int64 {
	return severity + min(max(offset, severityTrace-severity), highestSeverity-severity)
}

func bindSeverity(f *Function, args []Argument) error {
	var s scale
	if len(args) > 1 {
		s.name = args[1].Constant.Str()
		s.severity = scales[s.name]
		if s.severity == nil {
			return fmt.Errorf("%.40q is not a scale: write %s", s.name, scaleNames)
		}
	}
	f.Apply = func(v semantics.Value, _ *arena.Arena) semantics.Value { return s.read(v) }
	f.ReadOperand = s.readOperand
	return nil
}

func (s scale) readOperand(v semantics.Value) semantics.Value {
	if v.Kind() != semantics.KindString {
		return v
	}
	if severity := s.read(v); !severity.IsNull() {
		return severity
	}
	return notALevel(v)
}

func (s scale) read(v semantics.Value) semantics.Value {
	if isBlank(v) {
		return semantics.Value{}
	}
	if v.Kind() == semantics.KindBad {
		return v
	}
	if severity := s.readName(strings.TrimSpace(v.Str())); severity != severityUnspecified {
		return semantics.Int(severity)
	}
	number := semantics.ReadNumber(v)
	if number.Kind() != semantics.KindNumber {
		return notALevel(v)
	}
	if s.severity == nil {
		return semantics.Faulty(&semantics.Fault{
			Err: fmt.Errorf("%s is a level only on some scale", v.Describe()),
			Fix: "give severity the scale as its second argument: " + scaleNames,
		})
	}
	level, isWhole := number.Int64()
	severity, ok := s.severity(level)
	switch {
	case !isWhole || !ok:
		return semantics.Faulty(&semantics.Fault{Err: fmt.Errorf("%s is not a level on the scale %q", v.Describe(), s.name)})
	case severity == severityUnspecified:
		return semantics.Value{}
	}
	return semantics.Int(severity)
}

// readName reads a name, which may end as OpenTelemetry's WARN2 or slog's WARN+2 does.
func (s scale) readName(text string) int64 {
	var lower [len("informational")]byte
	n := 0
	for ; n < min(len(text), len(lower)) && (text[n]|0x20)-'a' < 26; n++ {
		lower[n] = text[n] | 0x20
	}
	severity, suffix := severityNamed(lower[:n]), text[n:]
	if s.name == "python" && string(lower[:n]) == "critical" { // Python's other name for it is FATAL
		severity = severityFatal
	}
	switch {
	case severity == severityUnspecified || suffix == "":
		return severity
	case severity%4 == severityTrace && (suffix == "2" || suffix == "3" || suffix == "4"):
		return severity + int64(suffix[0]-'1')
	case suffix[0] == '+' || suffix[0] == '-':
		if offset, err := strconv.ParseInt(suffix, 10, 64); err == nil {
			return shiftSeverity(severity, offset)
		}
	}
	return severityUnspecified
}

func notALevel(v semantics.Value) semantics.Value {
	return semantics.Faulty(&semantics.Fault{
		Err: fmt.Errorf("%s is not a level such as trace, debug, info, warn, error or fatal", v.Describe()),
	})
}
