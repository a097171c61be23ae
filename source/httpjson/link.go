package httpjson

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/lazyregexp"
)

// These follow RFC 8288. A URL may hold commas, and a quoted value anything.
const parameterPattern = `\s*;\s*([^\s=;,]*)\s*(?:=\s*(?:"((?:[^"\\]|\\.)*)"|([^;,]*)))?`

var (
	link          = lazyregexp.New(`<([^>]*)>((?:` + parameterPattern + `)*)`)
	linkParameter = lazyregexp.New(parameterPattern)
)

// nextLink returns the target of the first link that leads from a page to the next, or "".
func nextLink(headers []string, page *url.URL) string {
	for _, header := range headers {
		for _, found := range link().FindAllStringSubmatch(header, -1) {
			parameters := linkParameters(found[2])
			isNext := slices.Contains(strings.Fields(strings.ToLower(parameters["rel"])), "next")
			isEmpty := strings.EqualFold(parameters["results"], "false") // Sentry links to the page that new rows would be on
			if isNext && !isEmpty && isAnchoredAt(page, parameters["anchor"]) {
				return strings.TrimSpace(found[1])
			}
		}
	}
	return ""
}

// linkParameters parses the parameters of a link. Of several with one name, the first wins.
func linkParameters(text string) map[string]string {
	parameters := map[string]string{}
	for _, p := range slices.Backward(linkParameter().FindAllStringSubmatch(text, -1)) {
		parameters[strings.ToLower(p[1])] = p[2] + strings.Trim(p[3], "' ")
	}
	return parameters
}

// isAnchoredAt reports whether a link is about the page, or the list that it is part of, and not another resource or a fragment.
func isAnchoredAt(page *url.URL, anchor string) bool {
	subject, err := page.Parse(anchor)
	switch {
	case anchor == "":
		return true
	case err != nil || subject.Fragment != "" || origin(subject) != origin(page) || cmp.Or(subject.Path, "/") != cmp.Or(page.Path, "/"):
		return false
	}
	return subject.RawQuery == "" || subject.Query().Encode() == page.Query().Encode()
}
