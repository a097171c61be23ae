package sqlite

import (
	"database/sql"
	"fmt"
	"strings"
)

// A driver may turn any text that spells a time into a time.Time, as modernc does
// with _texttotime. With a mark before it, none does.
const mark = "="

func marked(text string) string { return "'" + mark + "' || " + text }

// unmarked scans marked text into a string.
type unmarked struct{ text *string }

func (u unmarked) Scan(value any) error {
	var text sql.NullString
	err := text.Scan(value)
	*u.text = strings.TrimPrefix(text.String, mark)
	return err
}

// asStored returns the output that gives a value as it is stored, once unmark has
// had it. A bare column would be converted by its declared type.
func (t *table) asStored(value string) string {
	if t.driverParsesTimes {
		return fmt.Sprintf("CASE typeof(%s) WHEN 'text' THEN %s ELSE %[1]s END", value, marked(value))
	}
	return "+" + value
}

func (t *table) unmark(values []any) {
	if !t.driverParsesTimes {
		return
	}
	for i, value := range values {
		if text, ok := value.(string); ok {
			values[i] = strings.TrimPrefix(text, mark)
		}
	}
}
