package httpjson

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/winnow/winnow/internal/lazyregexp"
)

// shown returns the part of a URL that holds no credentials.
func shown(u *url.URL) string { return u.Scheme + "://" + u.Host + u.EscapedPath() }

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// origin returns the scheme, host and port of a URL, in one spelling.
func origin(u *url.URL) string {
	return u.Scheme + "://" + strings.ToLower(u.Hostname()) + ":" + cmp.Or(u.Port(), defaultPorts[u.Scheme])
}

// A permanentError is one that a retry would meet again.
type permanentError struct{ error }

func sameOrigin(what string, from, to *url.URL) error {
	if origin(from) == origin(to) {
		return nil
	}
	return permanentError{fmt.Errorf("%s leads to %s://%s, and requests stay with the scheme, host and port that they were meant for", what, to.Scheme, to.Host)}
}

// confined returns a copy of client that follows no redirect to another origin,
// unless mayRoam is set. Left alone, net/http would send most headers there.
func confined(client *http.Client, mayRoam bool) *http.Client {
	own := *client
	own.CheckRedirect = func(next *http.Request, earlier []*http.Request) error {
		if earlier[0].Referer() == "" {
			next.Header.Del("Referer") // it has the query string
		}
		if err := sameOrigin("a redirect", earlier[0].URL, next.URL); err != nil && !mayRoam {
			return err
		}
		if client.CheckRedirect == nil {
			if len(earlier) >= 10 {
				return permanentError{errors.New("there were 10 redirects")}
			}
			return nil
		}
		err := client.CheckRedirect(next, earlier)
		if err != nil && !errors.Is(err, http.ErrUseLastResponse) {
			return permanentError{redacted{err}}
		}
		return err
	}
	return &own
}

func (r permanentError) Unwrap() error { return r.error }

// redacted wraps an error of net/http or net/url, and hides the text that it
// quotes, which may be a URL or the server's echo of the request.
type redacted struct{ err error }

var quoted = lazyregexp.New(`"(?:[^"\\]|\\.)*"`)

func (d redacted) Error() string { return quoted().ReplaceAllString(d.Unwrap().Error(), "(not shown)") }

func (d redacted) Unwrap() error {
	err := d.err
	for {
		withURL, ok := errors.AsType[*url.Error](err)
		if !ok {
			return err
		}
		err = withURL.Err
	}
}
