package describe

import (
	"fmt"
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

// Columns are the keys of the rows of JSONLines.
var Columns = []string{"path", "rows", "kinds", "min", "max", "distinct", "common", "more_keys"}

// JSONLines returns a row for each path. What is not known is left out.
func (s *Summary) JSONLines() (lines []byte) {
	s.root.walk("", func(name string, p *path) {
		lines = jsontext.AppendQuoted(append(lines, `{"path":`...), name)
		lines = fmt.Appendf(lines, `,"rows":%d,"kinds":["%s"]`, p.rows, strings.Join(p.kinds(), `","`))
		for _, values := range []span{p.numbers, p.times} {
			if !values.isEmpty() {
				lines = fmt.Appendf(lines, `,"min":%s,"max":%s`, spell(values.least), spell(values.greatest))
				break
			}
		}
		if p.scalars > 0 && !p.common.isPruned {
			lines = fmt.Appendf(lines, `,"distinct":%d`, len(p.common.counters))
		}
		var common []string
		for _, v := range p.common.top(shownValues, p.scalars) {
			count := "count"
			if !v.isExact {
				count = "at_least"
			}
			common = append(common, fmt.Sprintf(`{"value":%s,%q:%d}`, v.json(), count, v.count))
		}
		if common != nil {
			lines = fmt.Appendf(lines, `,"common":[%s]`, strings.Join(common, ","))
		}
		if p.hasMore {
			lines = append(lines, `,"more_keys":true`...)
		}
		lines = append(lines, "}\n"...)
	})
	return lines
}
