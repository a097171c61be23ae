package httpjson

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// pattern compiles on first use, so that a command which reads no URL starts no slower.
func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

// These follow RFC 8288. A URL may hold commas, and a quoted value anything.
const parameterPattern = `\s*;\s*([^\s=;,]*)\s*(?:=\s*(?:"((?:[^"\\]|\\.)*)"|([^;,]*)))?`

var (
	link          = pattern(`<([^>]*)>((?:` + parameterPattern + `)*)`)
	linkParameter = pattern(parameterPattern)
)

// nextLink returns the target of the first link with the relation "next", or "".
func nextLink(headers []string) string {
	for _, header := range headers {
		for _, found := range link().FindAllStringSubmatch(header, -1) {
			parameters := linkParameter().FindAllStringSubmatch(found[2], -1)
			rel := slices.IndexFunc(parameters, func(p []string) bool { return strings.EqualFold(p[1], "rel") })
			if rel >= 0 && slices.Contains(strings.Fields(strings.ToLower(parameters[rel][2]+strings.Trim(parameters[rel][3], "' "))), "next") {
				return strings.TrimSpace(found[1])
			}
		}
	}
	return ""
}
