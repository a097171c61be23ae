package data

import (
	"fmt"
	"strings"
	"time"
)

// Events is deep documents of about 7 KB, with arrays of objects.
func Events(seed uint64) Set {
	d := newDice(seed)
	several := func(least, most int, one func() string) string {
		items := make([]string, least+d.IntN(most-least+1))
		for i := range items {
			items[i] = one()
		}
		return "[" + strings.Join(items, ",") + "]"
	}
	person := func() string {
		id := d.IntN(1_000_000)
		return fmt.Sprintf(`{"id":%d,"name":"user %[1]d","email":"user%[1]d@example.com","verified":%t,"address":{"country":%q,"geo":{"lat":%.5f,"lon":%.5f}}}`,
			id, d.IntN(2) == 0, d.country(), d.Float64()*180-90, d.Float64()*360-180)
	}
	part := func() string { return fmt.Sprintf(`{"id":%d,"weight":%.2f}`, d.IntN(10_000), d.Float64()*5) }
	item := func() string {
		return fmt.Sprintf(`{"sku":"%c%d","qty":%d,"price":%.2f,"note":%s,"url":"https://shop.example.com%s","parts":%s}`,
			'A'+d.IntN(26), d.IntN(10_000), 1+d.IntN(9), d.Float64()*200, pick(d, "null", "null", `"gift wrap"`), d.path(), several(0, 4, part))
	}
	step := func() string {
		return fmt.Sprintf(`{"at":%q,"type":%q,"detail":%q,"by":%s}`,
			d.time(time.Second), pick(d, "created", "paid", "packed", "shipped", "returned"), d.message(), person())
	}
	return func(line []byte) []byte {
		return fmt.Appendf(line, `{"trace_id":%q,"time":%q,"level":%q,"service":%q,"message":%q,"http":{"path":%q,"status":%d},"latency_ms":%v,`+
			`"order":{"customer":%s,"items":%s,"history":%s}}`,
			d.id(), d.time(15*time.Second), d.level(), d.service(), d.message(), d.path(), d.status(), d.latency(),
			person(), several(10, 30, item), several(7, 15, step))
	}
}
