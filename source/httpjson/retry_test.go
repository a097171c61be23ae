package httpjson_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/source/httpjson"
)

func TestTheServerSaysHowLongToWait(t *testing.T) {
	const date, spent = "Date: Sun, 01 Mar 2026 00:00:00 GMT|", "X-RateLimit-Remaining: 0|X-RateLimit-Reset: "
	for _, c := range []struct {
		code    int
		headers string
		wait    time.Duration
		err     string
	}{
		{403, "Retry-After: 60", time.Minute, ""},
		{429, "Retry-After: 2.0", 2 * time.Second, ""},
		{429, "Retry-After: 1.5", 1500 * time.Millisecond, ""},
		{503, date + "Retry-After: Sun, 01 Mar 2026 00:00:07 GMT", 7 * time.Second, ""},
		{403, date + spent + "1772323230", 30 * time.Second, ""},
		{429, date + spent + "1772323230000", 30 * time.Second, ""},
		{429, spent + "946684809", 9 * time.Second, ""}, // the test's clock starts in 2000
		{429, "RateLimit-Remaining: 0|RateLimit-Reset: 20", 20 * time.Second, ""},
		{403, "Retry-After: 5|" + spent + "50", 5 * time.Second, ""},
		{403, date + spent + "1772326800", 0, "403 Forbidden, and the server asks for a wait of 1h0m0s"},
		{403, "X-RateLimit-Remaining: 4999|X-RateLimit-Reset: 5", 0, "403 Forbidden"},
		{403, "Retry-After: NaN", 0, "403 Forbidden"},
		{404, spent + "5", 0, "404 Not Found"},
	} {
		synctest.Test(t, func(t *testing.T) {
			start, header, code := time.Now(), http.Header{}, c.code
			for line := range strings.SplitSeq(c.headers, "|") {
				name, value, _ := strings.Cut(line, ": ")
				header.Set(name, value)
			}
			client := &http.Client{Transport: transport(func(r *http.Request) (*http.Response, error) {
				response := &http.Response{StatusCode: code, Header: header, Body: io.NopCloser(strings.NewReader("[{}]")), Request: r}
				code = http.StatusOK
				return response, nil
			})}
			if _, err := count(t, "http://localhost", httpjson.Client(client)); c.err != "" {
				assert.ErrorContains(t, err, c.err, c.headers)
			} else {
				assert.NoError(t, err, c.headers)
			}
			assert.Equal(t, c.wait, time.Since(start), c.headers)
		})
	}
}
