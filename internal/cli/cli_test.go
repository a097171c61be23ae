package cli

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
)

func TestURLs(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "a: b" {
			w.WriteHeader(http.StatusUnauthorized)
		} else if r.URL.RawQuery == "" {
			w.Header().Set("Link", "<?2>; rel=next")
		}
		_, _ = io.WriteString(w, `{"items":[{"page":"`+r.URL.RawQuery+`"}],"next":"`+map[string]string{"": "?b"}[r.URL.RawQuery]+`"}`)
	}))
	defer server.Close()
	for _, c := range []struct {
		args           []string
		code           int
		stdout, stderr string
	}{
		{[]string{"-H", "X-Key: a: b", "--at=items", "", "-", server.URL}, 0, "{}\n{\"page\":\"\"}\n{\"page\":\"2\"}\n", ""},
		{[]string{"count", server.URL + "/x?key=s3cret"}, 1, "", "winnow: GET " + server.URL + "/x: the status is 401 Unauthorized\n"},
		{[]string{server.URL + "?key=s3cret", "count"}, 2, "", "winnow: the query is missing\nRun winnow --help for usage\n"},
		{[]string{"-H", "X-Key: a: b", "--at=items", "--next-url=next", "", server.URL}, 0, "{\"page\":\"\"}\n{\"page\":\"b\"}\n", ""},
		{[]string{"-H", "X-Key: a: b", "--at=items", "paeg == 1", server.URL}, 0, "", "winnow: hint: the field paeg never occurs; did you mean page?\n"},
		{[]string{"--plan", "", server.URL + "/x?key=s3cret"}, 0, "pushed: nothing\nrun:    GET " + server.URL + "/x\nengine: nothing\n", ""},
		{[]string{"-F", "", server.URL}, 2, "", "winnow: --follow takes files, not URLs\n"},
		{[]string{"-H", "s3cret", "", server.URL}, 2, "", "winnow: -H takes 'Name: value'\n"},
		{[]string{"-H", "A: b", ""}, 2, "", "winnow: -H needs an http or https URL to go to\n"},
		{[]string{"-H", "A: b", "", server.URL, strings.Replace(server.URL, "http", "HTTPS", 1)}, 2, "", "winnow: with -H, the URLs must have the same scheme, host and port, so that a credential for one goes to no other\n"},
	} {
		var stdout, stderr strings.Builder
		assert.Equal(t, c.code, Run(t.Context(), c.args, strings.NewReader(`{"items":[{}]}`), &stdout, &stderr), c.args)
		assert.Equal(t, c.stdout, stdout.String(), c.args)
		assert.Equal(t, c.stderr, stderr.String(), c.args)
	}
}

type failing struct{ err error }

func (f failing) Write([]byte) (int, error) { return 0, f.err }

func TestAWriteErrorIsAFailureUnlessTheReaderLeft(t *testing.T) {
	for _, flag := range []string{"-ojson", "-opretty", "-otable", "-ocsv", "-oraw", "-obars", "--help", "--version", "--explain", "--plan", "--completion=bash"} {
		for failure, want := range map[syscall.Errno]int{syscall.ENOSPC: exitFailed, syscall.EPIPE: exitBrokenPipe} {
			var stderr strings.Builder
			assert.Equal(t, want, Run(t.Context(), []string{flag, "count"}, strings.NewReader("{}"), failing{failure}, &stderr), flag)
			assert.Equal(t, want == exitFailed, strings.Contains(stderr.String(), failure.Error()), flag)
		}
	}
}

func TestARowFromAPipeComesOutBeforeTheNextGoesIn(t *testing.T) {
	for flag, want := range map[string]string{"-ojson": `{"a":1}`, "-opretty": "}", "-oraw": "1", "-ocsv": "1", "-Fotable": "1"} {
		stdin, feed := io.Pipe()
		screen, stdout := io.Pipe()
		code := make(chan int)
		go func() { code <- Run(t.Context(), []string{flag, "select a"}, stdin, stdout, io.Discard) }()
		lines := bufio.NewScanner(screen)
		for range 2 {
			_, err := io.WriteString(feed, `{"a":1}`+"\n")
			require.NoError(t, err)
			for found := false; !found; found = lines.Text() == want {
				require.True(t, lines.Scan())
			}
		}
		require.NoError(t, feed.Close())
		assert.Zero(t, <-code)
	}
}

func TestFollowingGivesAHintOnceAndBeforeTheEnd(t *testing.T) {
	stdin, feed := io.Pipe()
	screen, stderr := io.Pipe()
	go func() {
		Run(t.Context(), []string{"--follow", "levl == 1"}, stdin, io.Discard, stderr)
		_ = stderr.Close() // it never fails
	}()
	_, err := io.WriteString(feed, `{"level":1}`+"\n")
	require.NoError(t, err)
	lines := bufio.NewScanner(screen)
	require.True(t, lines.Scan())
	assert.Equal(t, "winnow: hint: the field levl never occurs in the rows read so far; did you mean level?", lines.Text())
	require.NoError(t, feed.Close())
	assert.False(t, lines.Scan(), lines.Text())
}

func TestTheLibraryDoesNotQuoteALine(t *testing.T) {
	_, err := winnow.FromJSON(strings.NewReader("pin=4711\n")).Count(t.Context())
	assert.EqualError(t, err, "line 1: the text is not a JSON object")
}

func TestNamesAndFlagsDoNotSteerTheTerminal(t *testing.T) {
	const text = "x\x1b[2J\u009b\u202e"
	for _, args := range [][]string{{"", text}, {"--" + text}, {"-f", text}, {"-o", text, ""}, {text}, {"--plan", "", text}} {
		var screen strings.Builder
		Run(t.Context(), args, nil, &screen, &screen)
		assert.Contains(t, screen.String(), "[2J", args)
		assert.NotRegexp(t, "[\x1b\u009b\u202e]", screen.String(), args)
	}
}

func TestARedirectedFileIsNotFollowed(t *testing.T) {
	file, err := os.Open(os.Args[0])
	require.NoError(t, err)
	var stderr strings.Builder
	assert.Equal(t, exitBadUsage, Run(t.Context(), []string{"-F", ""}, file, io.Discard, &stderr))
	assert.Contains(t, stderr.String(), "give it as an argument, not with <")
	require.NoError(t, file.Close())
}

func TestALongCSVGetsOneMessageAfterAPipeHasFilledTheSample(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, strings.Repeat("{}\n", 400_000))
	}))
	defer server.Close()
	var stdout, stderr strings.Builder
	csv := strings.NewReader("a,b\n" + strings.Repeat("1,2\n", 2*enoughProof))
	assert.Equal(t, exitFailed, Run(t.Context(), []string{"count", server.URL, "-"}, csv, &stdout, &stderr))
	assert.Equal(t, `{"count":400000}`+"\n", stdout.String())
	assert.Equal(t, "winnow: stdin looks like CSV, and winnow reads only JSON; convert it first\n", stderr.String())
}
