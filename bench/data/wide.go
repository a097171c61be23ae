package data

import (
	"fmt"
	"strings"
	"time"
)

// Wide is log rows of about 340 bytes with something for every feature to read:
// a numeric string, a duration, JSON in a string, a dotted key and an array of objects.
func Wide(seed uint64) Set {
	d := newDice(seed)
	return func(line []byte) []byte {
		items := make([]string, d.IntN(3))
		for i := range items {
			items[i] = fmt.Sprintf(`{"sku":"%c%d","qty":%d}`, 'A'+d.IntN(6), d.IntN(1000), 1+d.IntN(9))
		}
		return fmt.Appendf(line, `{"time":%q,"level":%q,"service":%q,"message":%q,"http":{"status":%d},"latency_ms":%v,"user":%d,"trace_id":%q,`+
			`"error":%s,"size":"%d","took":"%d%s","log":"{\"code\":%d}","k8s.pod":"pod-%d","tags":["%s"],"items":[%s]}`,
			d.time(80*time.Millisecond), d.level(), d.service(), d.message(), d.status(), d.latency(), d.IntN(100_000), d.id()[:16],
			pick(d, "null", "null", "null", `"reset"`), d.IntN(100_000), 1+d.IntN(999), pick(d, "ms", "ms", "s"), d.IntN(10), d.IntN(20),
			strings.Join(d.tags(), `","`), strings.Join(items, ","))
	}
}

// WideRow is a row of Wide.
type WideRow struct {
	Time    time.Time `json:"time"`
	Level   string    `json:"level"`
	Service string    `json:"service"`
	Message string    `json:"message"`
	HTTP    struct {
		Status int `json:"status"`
	} `json:"http"`
	Latency float64  `json:"latency_ms"`
	User    int      `json:"user"`
	TraceID string   `json:"trace_id"`
	Error   *string  `json:"error"`
	Size    string   `json:"size"`
	Took    string   `json:"took"`
	Log     string   `json:"log"`
	Pod     string   `json:"k8s.pod"`
	Tags    []string `json:"tags"`
	Items   []struct {
		SKU string `json:"sku"`
		Qty int    `json:"qty"`
	} `json:"items"`
}
