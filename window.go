package winnow

import (
	"fmt"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/plan"
)

// Lateness sets how long a window stays open past its end, on an endless source. By default that is 5 seconds.
//
// A window closes, and its rows come out, once a row's time is that far past its end, or once the source
// has been quiet for as long as that would have taken. A row that belongs to a closed window is a bad row.
// On any other input no row is late, and the setting changes nothing.
func (q Query) Lateness(d time.Duration) Query {
	if d < 0 {
		return q.misconfigure(fmt.Errorf("the lateness must not be negative, and is %s", d))
	}
	q.run.Lateness = &d
	return q
}

// parseKey is parseColumn, and also takes a window. That needs a comma, so that "window(px)" is still a plain key.
func parseKey(text string) (plan.Column, error) {
	if strings.HasPrefix(strings.ToLower(text), function.Window+"(") && strings.Contains(text, ",") {
		return plan.Names{}.ParseColumn(text)
	}
	return parseColumn(text)
}
