package main

import (
	"cmp"
	"slices"
	"time"

	"github.com/thedevsaddam/gojsonq/v2"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/aggregate"
)

// A workload is one question about decoded rows, as each side would ask it.
type workload struct {
	name        string
	query       func(winnow.Query) winnow.Query
	loop        func([]row) []row
	loopTarget  float64
	indexTarget float64
	expr, jq    string
	cel         string // a test of the row r, if the work is only to filter
	gojsonq     func(*gojsonq.JSONQ) *gojsonq.JSONQ
	grouped     bool
}

var (
	since = time.Date(2026, 3, 1, 0, 0, 10, 0, time.UTC)
	until = time.Date(2026, 3, 1, 2, 0, 0, 0, time.UTC)
)

func timeOf(r row) time.Time { return must(time.Parse(time.RFC3339, r["time"].(string))) }

func inRange(r row) bool {
	t := timeOf(r)
	return !t.Before(since) && !t.After(until)
}

func slowestFirst(a, b row) int {
	return cmp.Compare(b["latency_ms"].(float64), a["latency_ms"].(float64))
}

func kept(rows []row, keep func(row) bool) (found []row) {
	for _, r := range rows {
		if keep(r) {
			found = append(found, r)
		}
	}
	return found
}

func sorted(rows []row, compare func(a, b row) int) []row {
	rows = slices.Clone(rows)
	slices.SortStableFunc(rows, compare)
	return rows
}

func slowest(rows []row, n int) []row { return sorted(rows, slowestFirst)[:min(n, len(rows))] }

// expr and gojsonq have no stable sort, so they are left out where ties show in the answer.
var decodedWorkloads = []workload{{
	name: "filter", loopTarget: 1.5, indexTarget: 30,
	query: func(q winnow.Query) winnow.Query {
		return q.Where(winnow.Eq("level", "error"), winnow.Ge("http.status", 500), winnow.Gt("latency_ms", 100))
	},
	loop: func(rows []row) []row {
		return kept(rows, func(r row) bool {
			return r["level"] == "error" && r["http"].(row)["status"].(float64) >= 500 && r["latency_ms"].(float64) > 100
		})
	},
	expr: `filter(rows, .level == "error" && .http.status >= 500 && .latency_ms > 100)`,
	jq:   `map(select(.level == "error" and .http.status >= 500 and .latency_ms > 100))`,
	cel:  `r.level == "error" && r.http.status >= 500.0 && r.latency_ms > 100.0`,
	gojsonq: func(q *gojsonq.JSONQ) *gojsonq.JSONQ {
		return q.Where("level", "=", "error").Where("http.status", ">=", 500).Where("latency_ms", ">", 100)
	},
}, {
	name: "any, dates, top 10", loopTarget: 1.5,
	query: func(q winnow.Query) winnow.Query {
		return q.Where(winnow.Any("tags", winnow.Eq(".", "canary")), winnow.DateBetween("time", since, until)).Sort("latency_ms", winnow.Desc).Limit(10)
	},
	loop: func(rows []row) []row {
		return slowest(kept(rows, func(r row) bool { return slices.Contains(r["tags"].([]any), "canary") && inRange(r) }), 10)
	},
	expr: `take(sortBy(filter(rows, any(.tags, # == "canary") && .time >= "2026-03-01T00:00:10.000Z" && .time <= "2026-03-01T02:00:00.000Z"), .latency_ms, "desc"), 10)`,
	jq:   `map(select(any(.tags[]; . == "canary") and .time >= "2026-03-01T00:00:10.000Z" and .time <= "2026-03-01T02:00:00.000Z")) | sort_by(-.latency_ms)[:10]`,
}, {
	name: "top 50", loopTarget: 10, indexTarget: 30,
	query: func(q winnow.Query) winnow.Query { return q.Sort("latency_ms", winnow.Desc).Limit(50) },
	loop:  func(rows []row) []row { return slowest(rows, 50) },
	expr:  `take(sortBy(rows, .latency_ms, "desc"), 50)`,
	jq:    `sort_by(-.latency_ms)[:50]`,
}, {
	name: "two-key sort", loopTarget: 10,
	query: func(q winnow.Query) winnow.Query { return q.Sort("service").Sort("latency_ms", winnow.Desc) },
	loop: func(rows []row) []row {
		return sorted(rows, func(a, b row) int {
			if order := cmp.Compare(a["service"].(string), b["service"].(string)); order != 0 {
				return order
			}
			return slowestFirst(a, b)
		})
	},
	jq: `sort_by(.service, -.latency_ms)`,
}, {
	name: "sort by date", loopTarget: 10,
	query: func(q winnow.Query) winnow.Query { return q.Sort("datetime(time)", winnow.Desc) },
	loop: func(rows []row) []row {
		return sorted(rows, func(a, b row) int { return timeOf(b).Compare(timeOf(a)) })
	},
	jq: `reverse | sort_by(.time) | reverse`,
}, {
	name: "group", loopTarget: 1.5, indexTarget: 30, grouped: true,
	query: func(q winnow.Query) winnow.Query {
		return q.GroupBy("service").Aggregate(aggregate.Count(), aggregate.Avg("latency_ms"))
	},
	loop: func(rows []row) (groups []row) {
		type total struct {
			count int
			sum   float64
		}
		totals := map[string]*total{}
		for _, r := range rows {
			service := r["service"].(string)
			t := totals[service]
			if t == nil {
				t = new(total)
				totals[service] = t
			}
			t.count++
			t.sum += r["latency_ms"].(float64)
		}
		for service, t := range totals {
			groups = append(groups, row{"service": service, "count": t.count, "avg_latency_ms": t.sum / float64(t.count)})
		}
		return groups
	},
	expr: `map(values(groupBy(rows, .service)), {{service: #[0].service, count: len(#), avg_latency_ms: mean(map(#, .latency_ms))}})`,
	jq:   `group_by(.service) | map({service: .[0].service, count: length, avg_latency_ms: (map(.latency_ms) | add / length)})`,
}}

var eventsWorkload = workload{
	query: func(q winnow.Query) winnow.Query {
		return q.Where(
			winnow.Ne("order.customer.address.country", "US"),
			winnow.DateBetween("time", since, until.Add(18*time.Hour)),
			winnow.Any("order.items", winnow.And(winnow.Gt("qty", 5), winnow.StartsWith("sku", "A"))),
		).Sort("latency_ms", winnow.Desc).Limit(10)
	},
	loop: func(rows []row) []row {
		return slowest(kept(rows, func(r row) bool {
			order := r["order"].(row)
			if order["customer"].(row)["address"].(row)["country"] == "US" {
				return false
			}
			if t := timeOf(r); t.Before(since) || t.After(until.Add(18*time.Hour)) {
				return false
			}
			return slices.ContainsFunc(order["items"].([]any), func(item any) bool {
				return item.(row)["qty"].(float64) > 5 && item.(row)["sku"].(string)[0] == 'A'
			})
		}), 10)
	},
}
