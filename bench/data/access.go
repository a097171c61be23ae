package data

import (
	"fmt"
	"strings"
	"time"
)

// Access is one logger's rows of about 370 bytes.
func Access(seed uint64) Set {
	d := newDice(seed)
	return func(line []byte) []byte {
		return fmt.Appendf(line, `{"time":%q,"level":%q,"service":%q,"message":%q,"http":{"method":%q,"path":%q,"status":%d},`+
			`"latency_ms":%v,"user":{"id":%d,"country":%q},"trace_id":%q,"tags":["%s"]}`,
			d.time(80*time.Millisecond), d.level(), d.service(), d.message()+" for tenant "+d.id()[:12],
			pick(d, "GET", "GET", "GET", "POST", "PUT", "DELETE"), d.path(), d.status(),
			d.latency(), d.IntN(1_000_000), d.country(), d.id(), strings.Join(d.tags(), `","`))
	}
}

// AccessRow is a row of Access.
type AccessRow struct {
	Time    time.Time `json:"time"`
	Level   string    `json:"level"`
	Service string    `json:"service"`
	Message string    `json:"message"`
	HTTP    struct {
		Method string `json:"method"`
		Path   string `json:"path"`
		Status int    `json:"status"`
	} `json:"http"`
	Latency float64 `json:"latency_ms"`
	User    struct {
		ID      int    `json:"id"`
		Country string `json:"country"`
	} `json:"user"`
	TraceID string   `json:"trace_id"`
	Tags    []string `json:"tags"`
}
