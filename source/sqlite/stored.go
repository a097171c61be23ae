package sqlite

import (
	"database/sql"
	"fmt"
	"strings"
)

// A driver may turn any text that spells a time into a time.Time, as modernc does
// with _texttotime. A prefix, added in SQL and removed here, prevents that.
const textPrefix = "="

func prefixed(text string) string { return "'" + textPrefix + "' || " + text }

// unprefixed scans prefixed text into a string, without the prefix.
type unprefixed struct{ text *string }

func (u unprefixed) Scan(value any) error {
	var text sql.NullString
	err := text.Scan(value)
	*u.text = strings.TrimPrefix(text.String, textPrefix)
	return err
}

// asStored returns the SQL that selects a value as it is stored, apart from a prefix
// that stripPrefixes removes. The driver would convert a bare column by its declared type.
func (t *table) asStored(value string) string {
	if t.driverParsesTimes {
		return fmt.Sprintf("CASE typeof(%s) WHEN 'text' THEN %s ELSE %[1]s END", value, prefixed(value))
	}
	return "+" + value
}

func (t *table) stripPrefixes(values []any) {
	if !t.driverParsesTimes {
		return
	}
	for i, value := range values {
		if text, ok := value.(string); ok {
			values[i] = strings.TrimPrefix(text, textPrefix)
		}
	}
}
