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
	whole    []byte    // the text of a page, or else
	stream   io.Reader // that of a reply that is not paged
	close    func()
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
	switch first, err := text.Peek(1); {
	case errors.Is(err, io.EOF) && p.hasEnvelope && response.StatusCode != http.StatusNoContent:
		return nil, errors.New("the reply is empty")
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case string(first) == "<" && !p.skipsPrefix:
		return nil, refusal{errors.New("the reply is HTML or XML, not JSON")}
	case !isPaged && r.nextLink == "":
		r.stream = text
		return r, nil
	}
	if r.whole, err = io.ReadAll(io.LimitReader(text, longestPage+1)); len(r.whole) > longestPage {
		return nil, refusal{fmt.Errorf("the page is longer than %d bytes: ask for smaller ones", longestPage)}
	} else if err != nil {
		return nil, fmt.Errorf("reading the reply: %w", err)
	}
	return r, nil
}
