package openapi

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// body returns the place of the schema of an operation's JSON response.
func (d *document) body(op operation, status *int) (*place, error) {
	responses := op.child("responses")
	codes, wanted := successCodes(responses.keys()), "success"
	if status != nil {
		if *status < 100 || *status > 599 {
			return nil, fmt.Errorf("the Status option is %d, and must be from 100 to 599", *status)
		}
		codes, wanted = codesFor(*status, responses.keys()), "status "+strconv.Itoa(*status)
	}
	if len(codes) == 0 {
		return nil, fmt.Errorf("no response for %s; the operation has %s", wanted, quoteSome(responses.keys()))
	}
	var others []string
	for _, code := range codes {
		response, err := d.follow(responses.child(code), hasRef)
		if err != nil {
			return nil, err
		}
		content := response.child("content")
		if body, err := d.jsonBody(content); body != nil || err != nil {
			return body, err
		}
		others = append(others, content.keys()...)
	}
	return nil, fmt.Errorf("no JSON response for %s; the media types of %s are %s", wanted, quoteSome(codes), quoteSome(others))
}

// successCodes keeps the order of the declared codes, which has 200 first and 2XX
// last. Beside any of them, the default describes failures.
func successCodes(declared []string) []string {
	codes := slices.DeleteFunc(slices.Clone(declared), func(code string) bool { return len(code) != 3 || code[0] != '2' })
	if len(codes) == 0 && slices.Contains(declared, "default") {
		return []string{"default"}
	}
	return codes
}

// codesFor returns the one declared code that covers a status most closely, or none.
func codesFor(status int, declared []string) []string {
	for _, wanted := range []string{strconv.Itoa(status), strconv.Itoa(status/100) + "XX", "default"} {
		if i := slices.IndexFunc(declared, func(code string) bool { return strings.EqualFold(code, wanted) }); i >= 0 {
			return declared[i : i+1]
		}
	}
	return nil
}

// jsonEndings are those of the media types that may be JSON, the best first.
var jsonEndings = []string{"application/json", "+json", "/json", "ndjson", "jsonl", "jsonlines", "json-lines", "application/*", "*/*"}

// jsonBody returns the schema of the best JSON media type that has one. It returns an empty place if none has, and nil if none is JSON.
func (d *document) jsonBody(content *place) (undescribed *place, _ error) {
	names := content.keys()
	for _, ending := range jsonEndings {
		for _, name := range names {
			mediaType, _, _ := strings.Cut(strings.ToLower(name), ";")
			if !strings.HasSuffix(strings.TrimSpace(mediaType), ending) {
				continue
			}
			media, err := d.follow(content.child(name), hasRef)
			if err != nil {
				return nil, err
			}
			body := media.child("schema")
			if media.has("itemSchema") { // of each line
				body = media.child("itemSchema")
			}
			if body.value != nil {
				return body, nil
			}
			undescribed = body
		}
	}
	return undescribed, nil
}
