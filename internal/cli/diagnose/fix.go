package diagnose

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/semantics"
)

// fix names a reading that reads all the values, if there is one, and owns up to another text that it cannot read.
func (o *ordering) fix(values []semantics.Value) string {
	reading := readingForAll(values)
	if reading == "" {
		return ""
	}
	advice := fmt.Sprintf("; use %s(%s)", reading, o.name)
	if o.operands != nil {
		advice += operandFor(reading)
	}
	at := slices.IndexFunc(o.texts, func(text string) bool { return !canRead(reading, semantics.String(text)) })
	if at >= 0 {
		advice += fmt.Sprintf(", which reports %s as bad", quote(o.texts[at]))
	}
	return advice
}

// operandFor says what must replace a string operand, which a reading that gives numbers refuses.
func operandFor(reading string) string {
	switch reading {
	case "number":
		return " and an operand without quotes"
	case "duration":
		return " and a number of seconds"
	}
	return ""
}

// readingForAll tries the reading for each value, since an epoch among dates calls for another one than it does alone.
func readingForAll(values []semantics.Value) string {
	for _, v := range values {
		reading := semantics.FunctionFor(v)
		if v.Kind() == semantics.KindNumber {
			reading = "number"
		}
		if reading != "" && !slices.ContainsFunc(values, func(v semantics.Value) bool { return !canRead(reading, v) }) {
			return reading
		}
	}
	return ""
}

func readingFor(text string) string { return semantics.FunctionFor(semantics.String(text)) }

func canRead(reading string, v semantics.Value) bool {
	f, _ := field.Parse(reading + "(.)") // any reading can be written so
	v, _ = f.Convert(v, false, new(field.Scratch))
	return v.Fault() == nil
}

func stringsOf(texts []string) (values []semantics.Value) {
	for _, text := range texts {
		values = append(values, semantics.String(text))
	}
	return values
}
