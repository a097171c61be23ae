// Package cri reads a line of the logs that containerd and CRI-O write for Kubernetes. It knows only text.
package cri

import "strings"

// An Entry is a line that a program wrote, or a piece of one.
type Entry struct {
	Time, Stream, Text string
	IsPartial          bool // the next entry of the stream goes on with Text
}

// Parse takes a line without its line break: a time, a stream, tags and text, with one space after each but the last.
func Parse(line string) (e Entry, ok bool) {
	var tags string
	e.Time, line, _ = strings.Cut(line, " ")
	e.Stream, line, _ = strings.Cut(line, " ")
	tags, e.Text, _ = strings.Cut(line, " ")
	first, _, _ := strings.Cut(tags, ":") // the format leaves room for more tags
	e.IsPartial = first == "P"
	return e, (first == "F" || first == "P") && (e.Stream == "stdout" || e.Stream == "stderr") && looksLikeTime(e.Time)
}

// looksLikeTime leaves the full check to a query that reads the time.
func looksLikeTime(s string) bool {
	const shortest, longest = len("2006-01-02T15:04:05Z"), len("2006-01-02T15:04:05.999999999+07:00")
	return shortest <= len(s) && len(s) <= longest && s[4] == '-' && s[10] == 'T'
}
