package httpjson

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/internal/unpack"
)

const longestPage = 64 << 20 // once it is unpacked

// A reply is a response with a successful status.
type reply struct {
	url      *url.URL // after any redirects
	header   http.Header
	nextLink string
	opening  byte
	mayBeCut bool // it has no length or chunks, so a cut looks like the end, unless it is one object

	envelope
	rows, badRows int // a stream counts all as rows

	// A reply that is not paged.
	stream io.Reader
	close  func()

	// A page.
	whole   []byte
	digest  uint64        // of its rows
	problem *scan.Problem // why it is not one object
}

func (p *pager) try(ctx context.Context, u *url.URL) (r *reply, err error) {
	w := newWatchdog(ctx, p.timeout)
	defer func() {
		if err != nil || r.stream == nil {
			w.close()
		}
	}()
	request, err := http.NewRequestWithContext(w.ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, permanentError{redacted{err}}
	}
	request.URL.RawQuery = strings.ReplaceAll(u.RawQuery, " ", "%20") // OData URLs are often written with spaces
	request.Header, request.Host = p.header.Clone(), p.header.Get("Host")
	response, err := w.do(p.client, request)
	switch {
	case err != nil:
		return nil, err
	case response.StatusCode/100 != 2 || response.StatusCode == http.StatusAccepted || response.StatusCode == http.StatusPartialContent:
		return nil, statusError(response)
	}
	text, isFramed, err := unpacked(response, w)
	if err != nil {
		return nil, err
	}
	r = &reply{url: response.Request.URL, header: response.Header, close: w.close}
	r.nextLink = nextLink(r.header.Values("Link"), r.url)
	r.opening, err = opening(text)
	if err != nil {
		return nil, err
	}
	r.mayBeCut = !isFramed && r.opening != 0 && (r.opening != '[' || p.skipsPrefix)
	hasEnvelope := !p.at.IsRoot()
	isNothing := response.StatusCode == http.StatusNoContent || r.opening == 'n' && !hasEnvelope && isNull(text)
	switch {
	case (isNothing || r.opening == 0) && p.isPromised && r.nextLink == "":
		return nil, errors.New("the reply is empty or null, though the page before showed that there is more")
	case isNothing:
		r.mayBeCut = false
		return r, nil
	case r.opening == 0 && (hasEnvelope || p.hadArray || !isFramed):
		return nil, errors.New("the reply is empty")
	case r.opening == '<' && !p.skipsPrefix:
		return nil, permanentError{errors.New("the reply is HTML or XML, not JSON")}
	case r.opening != '[' && p.hadArray:
		return nil, errors.New("the page is no array, as the earlier ones were")
	}
	if p.by == onePage || p.by == byLink && p.pages == 0 && r.nextLink == "" {
		lacksRows, err := p.beginsWithoutRows(text)
		if err != nil {
			return nil, err
		}
		if !lacksRows {
			r.stream = text
			return r, nil
		}
	}
	r.whole, err = io.ReadAll(io.LimitReader(text, longestPage+1))
	if len(r.whole) > longestPage {
		return nil, permanentError{fmt.Errorf("the page is longer than %d bytes: ask for smaller ones", longestPage)}
	} else if err != nil {
		return nil, fmt.Errorf("reading the reply: %w", err)
	}
	return r, p.inspect(ctx, r)
}

// unpacked returns the text of a body, and whether a cut in it would show.
func unpacked(response *http.Response, body io.Reader) (text *bufio.Reader, isFramed bool, _ error) {
	encoding := strings.ToLower(response.Header.Get("Content-Encoding"))
	isEncoded := slices.Contains([]string{"gzip", "x-gzip", "zstd"}, encoding)
	if !isEncoded && !slices.Contains([]string{"", "identity", "utf-8"}, encoding) {
		return nil, false, permanentError{fmt.Errorf("the reply has the Content-Encoding %.20q: ask only for gzip or zstd", encoding)}
	}
	raw := bufio.NewReader(body)
	isPacked, err := unpack.IsCompressed(raw)
	if err != nil {
		return nil, false, err
	}
	isFramed = isPacked || response.ContentLength >= 0 || response.TransferEncoding != nil || response.ProtoMajor > 1 || !response.Close
	body = unpack.Text(raw)
	if isEncoded {
		body = unpack.Text(body) // what was encoded may be a packed file
	}
	return bufio.NewReader(body), isFramed, nil
}

// beginsWithoutRows reports whether a reply begins with a short object that lacks the path
// of At, which a stream would fail on. So that rows still flow, it waits for nothing past a "[".
func (p *pager) beginsWithoutRows(text *bufio.Reader) (bool, error) {
	for !p.at.IsRoot() {
		start, _ := text.Peek(text.Buffered()) // it never fails
		var object json.RawMessage
		err := json.NewDecoder(bytes.NewReader(start)).Decode(&object)
		if err == nil && object[0] == '{' {
			return readEnvelope(string(object), p.at).lacksRows, nil
		}
		if !errors.Is(err, io.ErrUnexpectedEOF) || bytes.ContainsRune(start, '[') || len(start) == text.Size() {
			break
		}
		if _, err := text.Peek(len(start) + 1); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return false, err
		}
	}
	return false, nil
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
