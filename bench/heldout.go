package main

const heldOutBulk = "span: 'VARCHAR', started: 'VARCHAR', body: 'STRUCT(message VARCHAR)'"

var heldOutShape = shape{
	set: "held-out", rows: 400_000,
	columns: heldOutBulk + ", resource: 'JSON', profile: 'JSON', scores: 'DOUBLE[]', cause: 'JSON', timing: 'STRUCT(wall STRUCT(ms DOUBLE), queued DOUBLE)', outcome: 'JSON', kind: 'VARCHAR'",
	id:      "span", label: "kind", value: "consumer", code: "outcome.reply.code", measure: "timing.wall.ms", text: "body.message", needle: "evicted request", key: "resource.cloud.region",
	bulk: "span, started, body.message", bulkColumns: heldOutBulk,
}

// heldOut repeats the races against DuckDB on a set that nothing was tuned on.
func heldOut(c config) {
	t, s := table{config: c, id: "held-out", title: "A set that winnow was not tuned on, against DuckDB", columns: raceColumns}, heldOutShape
	rows := c.scaled(s.rows)
	for _, j := range s.scanJobs() {
		t.race(j.name, func() race { return c.againstDuckDB(j, c.file(s.set, rows), 2) })
	}
	t.heavyRows(s, rows)
	t.spillRows(s, 2*rows)
}
