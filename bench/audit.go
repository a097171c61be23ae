package main

const auditColumns = "kind: 'VARCHAR', auditID: 'VARCHAR', annotations: 'JSON', requestURI: 'VARCHAR', user: 'JSON', verb: 'VARCHAR', sourceIPs: 'VARCHAR[]', " +
	"userAgent: 'VARCHAR', objectRef: 'JSON', requestObject: 'JSON', responseStatus: 'JSON', clockSkew: 'DOUBLE', seconds: 'DOUBLE', stageTimestamp: 'VARCHAR'"

var auditJobs = []job{{
	name: "filter", query: `verb == "delete"`, agree: ordered("auditID"),
	sql: []string{"SELECT json FROM " + wholeRows + " WHERE json->>'verb' = 'delete'", "SELECT * FROM " + typed(auditColumns) + " WHERE verb = 'delete'"},
}, {
	name: "numeric", query: `responseStatus.code >= 500 and clockSkew < -10 | count`, agree: ordered("count"),
	sql: []string{"SELECT count(*) AS count FROM " + typed("responseStatus: 'STRUCT(code INTEGER)', clockSkew: 'DOUBLE'") + " WHERE responseStatus.code >= 500 AND clockSkew < -10"},
}, {
	name: "substring", query: `requestURI contains "watch=true" | count`, agree: ordered("count"),
	sql: []string{
		"SELECT count(*) AS count FROM " + typed("requestURI: 'VARCHAR'") + " WHERE contains(requestURI, 'watch=true')",
		"SELECT count(*) AS count FROM " + wholeRows + " WHERE contains(json->>'requestURI', 'watch=true')",
	},
}, {
	name: "group", query: `stats count(), avg(seconds) by objectRef.resource as resource`, agree: unordered("resource", "count", "avg_seconds"),
	sql: []string{"SELECT objectRef.resource AS resource, count(*) AS count, avg(seconds) AS avg_seconds FROM " + typed("objectRef: 'STRUCT(resource VARCHAR)', seconds: 'DOUBLE'") + " GROUP BY 1"},
}, {
	name: "top", query: `sort seconds desc | limit 10`, agree: ordered("auditID"),
	sql: []string{
		"SELECT json FROM " + wholeRows + " ORDER BY (json->>'seconds')::DOUBLE DESC LIMIT 10",
		"SELECT * FROM " + typed(auditColumns) + " ORDER BY seconds DESC LIMIT 10",
	},
}}
