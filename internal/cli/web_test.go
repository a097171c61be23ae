package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPagingFlags(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.FormValue("n")) // 0 at first
		next := map[string]string{"/cursor": `"meta":{"next":%d}`, "/url": `"@odata.nextLink":"?n=%d"`, "/": `"has_more":true,"n":%d`}[r.URL.Path]
		if n == 2 {
			next = `"has_more":false,"n":%d`
		}
		_, _ = fmt.Fprintf(w, `{"items":[{"n":%d}],`+next+"}", n, n+1) // the client may have gone
	}))
	defer server.Close()
	const alone = ", or --one-page for the first page alone\n"
	for _, c := range []struct {
		flags, path string
		code        int
		want        string
	}{
		{"--at items --cursor n=meta.next", "/cursor", 0, `{"count":3}`},
		{`--at items --next-url ["@odata.nextLink"]`, "/url", 0, `{"count":3}`},
		{"--at items --offset n", "/", 0, `{"count":3}`},
		{"--at items --page-number n=0", "/", 0, `{"count":3}`},
		{"--at items --one-page", "/", 0, `{"count":1}`},
		{"", "/cursor", 1, "there is more, as meta.next shows; use --at items and --cursor NAME=meta.next" + alone},
		{"--at items", "/url", 1, `use --next-url '["@odata.nextLink"]'` + alone},
		{"--at items", "/", 1, "use --cursor, --offset or --page-number, as the API pages" + alone},
		{"--at itmes --offset n", "/", 1, "should be; use --at items\n"},
		{"--offset n --one-page", "/", 2, "give only one of --offset and --one-page"},
		{"--cursor n=next", "/", 2, "--cursor needs --at and a URL"},
		{"--at items --cursor next", "/", 2, "--cursor takes the name of a parameter and"},
		{"--page-number n", "/", 2, "as in page=1"},
	} {
		var output strings.Builder
		args := append(strings.Fields(c.flags), "count", server.URL+c.path)
		assert.Equal(t, c.code, Run(t.Context(), args, nil, &output, &output), c.flags)
		assert.Contains(t, output.String(), c.want)
	}
}

func TestAURLWithoutItsScheme(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("logs.d", 0o700))
	for name, want := range map[string]string{
		"api.example.com/v1?key=s3cret":   "begin with https://api.example.com or",
		"me:s3cret@localhost:8080":        "begin with https://localhost:8080 or",
		"htps://example.com?key=s3cret":   "begin with https://example.com or",
		"https:/example.com/a?key=s3cret": "begin with https://example.com or",
		"intranet/api?key=s3cret":         "begin with https://intranet or",
		"logs.d/app.log":                  "logs.d/app.log: ",
		"logs/app.log":                    "logs/app.log: ",
		"app.log":                         "app.log: ",
	} {
		var stderr strings.Builder
		assert.NotZero(t, Run(t.Context(), []string{"", name}, nil, nil, &stderr))
		assert.Contains(t, stderr.String(), want)
		assert.NotContains(t, stderr.String(), "s3cret")
	}
}
