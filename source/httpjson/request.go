package httpjson

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/winnow/winnow/internal/unpack"
)

const (
	longestPage = 64 << 20        // once it is unpacked
	longestWait = 2 * time.Minute // for all the tries of one page
)

// A reply is a response that has begun well.
type reply struct {
	url      *url.URL // after any redirects
	nextLink string
	whole    []byte    // the text of a page, or else
	stream   io.Reader // that of a reply that is not paged
	close    func()
}

// fetch asks until it gets a reply, or there is no use.
func (p *pager) fetch(ctx context.Context, u *url.URL, isPaged bool) (*reply, error) {
	waits, tries := backoff.NewExponentialBackOff(), 0
	waits.InitialInterval, waits.Multiplier = 100*time.Millisecond, 3
	var cause error
	r, err := backoff.Retry(ctx, func() (r *reply, _ error) {
		tries++
		if r, cause = p.try(ctx, u, isPaged); cause != nil && !isPassing(cause) {
			return nil, backoff.Permanent(cause)
		}
		return r, cause
	}, backoff.WithBackOff(waits), backoff.WithMaxTries(uint(p.retries)+1), backoff.WithMaxElapsedTime(longestWait))
	switch {
	case err == nil || ctx.Err() != nil:
		return r, err
	case tries > 1:
		return nil, fmt.Errorf("%w (after %d tries)", cause, tries)
	}
	return nil, cause
}

// isPassing reports whether another try might fare better.
func isPassing(err error) bool {
	if status, ok := errors.AsType[*StatusError](err); ok {
		return slices.Contains([]int{408, 429, 502, 503, 504}, status.Code)
	}
	_, isRefusal := errors.AsType[refusal](err)
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	name, isLookup := errors.AsType[*net.DNSError](err)
	return !isRefusal && !isUntrusted && !(isLookup && name.IsNotFound)
}

// A StatusError reports a response that is no success.
type StatusError struct {
	Code       int
	RetryAfter time.Duration // that the server asked to wait, if it did
}

func (e *StatusError) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("the status is %d %s", e.Code, http.StatusText(e.Code)))
	if e.RetryAfter > 0 {
		text += fmt.Sprintf(", and the server asks for a wait of %s", e.RetryAfter.Round(time.Second))
	}
	return text
}

// Unwrap tells the loop of tries how long to wait.
func (e *StatusError) Unwrap() error {
	if e.RetryAfter <= 0 {
		return nil
	}
	return &backoff.RetryAfterError{Duration: e.RetryAfter}
}

func retryAfter(header string) time.Duration {
	if date, err := http.ParseTime(header); err == nil {
		return max(time.Until(date), 0)
	}
	seconds, _ := strconv.ParseUint(header, 10, 31) // 0 if it is no number, and the most if it is too large
	return time.Duration(seconds) * time.Second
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

// A watch ends a request when the server has been silent for too long. The time
// that the query takes between reads does not count.
type watch struct {
	ctx      context.Context
	cancel   context.CancelCauseFunc
	patience time.Duration
	body     io.ReadCloser
}

func newWatch(ctx context.Context, patience time.Duration) *watch {
	w := &watch{patience: patience}
	w.ctx, w.cancel = context.WithCancelCause(ctx)
	return w
}

func (w *watch) await(call func() error) error {
	if w.patience > 0 {
		defer time.AfterFunc(w.patience, func() {
			w.cancel(fmt.Errorf("the server sent nothing for %s: %w", w.patience, os.ErrDeadlineExceeded))
		}).Stop()
	}
	switch err := call(); {
	case err == nil || err == io.EOF && w.body != nil: //nolint:errorlint // a reader must not wrap it
		return err
	case w.ctx.Err() != nil:
		return context.Cause(w.ctx)
	case errors.Is(err, io.EOF):
		return errors.New("the server closed the connection without a reply")
	default:
		return discreet{err}
	}
}

func (w *watch) do(client *http.Client, request *http.Request) (response *http.Response, err error) {
	err = w.await(func() error {
		if response, err = client.Do(request); err == nil {
			w.body = response.Body
		}
		return err
	})
	return response, err
}

func (w *watch) Read(p []byte) (n int, err error) {
	err = w.await(func() error {
		n, err = w.body.Read(p)
		return err
	})
	return n, err
}

func (w *watch) close() {
	if w.cancel(nil); w.body != nil {
		_ = w.body.Close() // it was only read
	}
}
