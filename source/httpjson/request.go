package httpjson

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/unpack"
)

const longestPage = 64 << 20 // once it is unpacked

// A reply is a response that has begun well.
type reply struct {
	url      *url.URL // after any redirects
	nextLink string
	opening  byte

	// A reply that is not paged.
	stream io.Reader
	close  func()

	// A page.
	whole         []byte
	rows, badRows int
	digest        uint64 // of its rows
}

func (p *pager) try(ctx context.Context, u *url.URL, isPaged bool) (r *reply, err error) {
	w := newWatch(ctx, p.timeout)
	defer func() {
		if err != nil || r.stream == nil {
			w.close()
		}
	}()
	request, err := http.NewRequestWithContext(w.ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, refusal{discreet{err}}
	}
	request.URL.RawQuery = strings.ReplaceAll(u.RawQuery, " ", "%20") // as OData's are written
	request.Header, request.Host = p.header.Clone(), p.header.Get("Host")
	response, err := w.do(p.client, request)
	switch {
	case err != nil:
		return nil, err
	case response.StatusCode/100 != 2 || response.StatusCode == http.StatusAccepted || response.StatusCode == http.StatusPartialContent:
		return nil, &StatusError{response.StatusCode, retryAfter(response.Header.Get("Retry-After"))}
	}
	if encoding := strings.ToLower(response.Header.Get("Content-Encoding")); !slices.Contains([]string{"", "identity", "gzip", "x-gzip", "zstd", "utf-8"}, encoding) {
		return nil, refusal{fmt.Errorf("the reply has the Content-Encoding %.20q: ask only for gzip or zstd", encoding)}
	}

	r = &reply{url: response.Request.URL, nextLink: nextLink(response.Header.Values("Link")), close: w.close}
	text := bufio.NewReader(unpack.Text(w))
	if r.opening, err = opening(text); err != nil {
		return nil, err
	}
	isFramed := response.ContentLength >= 0 || response.TransferEncoding != nil || response.ProtoMajor > 1
	switch {
	case response.StatusCode == http.StatusNoContent || r.opening == 'n' && !p.hasEnvelope && isNull(text):
		return r, nil
	case r.opening == 0 && (p.hasEnvelope || p.hadArray || !isFramed):
		return nil, errors.New("the reply is empty")
	case r.opening == '<' && !p.skipsPrefix:
		return nil, refusal{errors.New("the reply is HTML or XML, not JSON")}
	case r.opening != '[' && p.hadArray:
		return nil, errors.New("the page is no array, as the earlier ones were")
	case !isPaged && r.nextLink == "":
		r.stream = text
		return r, nil
	}
	if r.whole, err = io.ReadAll(io.LimitReader(text, longestPage+1)); len(r.whole) > longestPage {
		return nil, refusal{fmt.Errorf("the page is longer than %d bytes: ask for smaller ones", longestPage)}
	} else if err != nil {
		return nil, fmt.Errorf("reading the reply: %w", err)
	}
	return r, p.inspect(ctx, r)
}

// opening returns the first byte after any white space and byte order mark, or 0 if there is none.
func opening(text *bufio.Reader) (byte, error) {
	for n := 1; n <= text.Size(); n++ {
		start, err := text.Peek(n)
		if errors.Is(err, io.EOF) {
			return 0, nil
		} else if err != nil {
			return 0, err
		}
		if c := start[n-1]; strings.IndexByte(" \t\r\n\uFEFF", c) < 0 {
			return c, nil
		}
	}
	return ' ', nil
}

// isNull reports whether all the text is null, as many programs write an empty list.
func isNull(text *bufio.Reader) bool {
	all, err := text.Peek(len("null\r\n") + 1)
	return errors.Is(err, io.EOF) && strings.TrimSpace(string(all)) == "null"
}
