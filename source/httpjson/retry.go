package httpjson

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/winnow/winnow/internal/lazyregexp"
)

const longestWait = 2 * time.Minute // for all the tries of one page

// fetch requests a page, and retries with backoff until it succeeds or a retry cannot help.
func (p *pager) fetch(ctx context.Context, u *url.URL) (*reply, error) {
	waits, tries := backoff.NewExponentialBackOff(), 0
	waits.InitialInterval, waits.Multiplier = 100*time.Millisecond, 3
	patience := longestWait
	if deadline, ok := ctx.Deadline(); ok { // report the cause at once rather than wait past the deadline
		patience = max(min(patience, time.Until(deadline)), 1)
	}
	var cause error
	r, err := backoff.Retry(ctx, func() (r *reply, _ error) {
		tries++
		r, cause = p.try(ctx, u)
		if cause != nil && !isTransient(cause) {
			return nil, backoff.Permanent(cause)
		}
		return r, cause
	}, backoff.WithBackOff(waits), backoff.WithMaxTries(uint(p.retries)+1), backoff.WithMaxElapsedTime(patience))
	switch {
	case err == nil || ctx.Err() != nil:
		return r, err
	case tries > 1:
		return nil, fmt.Errorf("%w (after %d tries)", cause, tries)
	}
	return nil, cause
}

// isTransient reports whether a retry might succeed.
func isTransient(err error) bool {
	_, isPermanent := errors.AsType[permanentError](err)
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	name, isLookup := errors.AsType[*net.DNSError](err)
	return !isPermanent && !isUntrusted && (!isLookup || !name.IsNotFound)
}

// A StatusError reports a response that is no success.
type StatusError struct {
	Code       int
	RetryAfter time.Duration // that the server asked to wait, if it did
}

// Error gives the status.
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

// statusError returns a permanentError, unless the status is transient. GitHub reports its rate limit with a 403.
func statusError(response *http.Response) error {
	wait, isAsked := retryAfter(response.Header)
	err := &StatusError{response.StatusCode, wait}
	if slices.Contains([]int{408, 429, 502, 503, 504}, err.Code) || err.Code == http.StatusForbidden && isAsked {
		return err
	}
	return permanentError{err}
}

// retryAfter returns the wait that a server asks for. A time goes by the server's own clock, if it shows that.
func retryAfter(header http.Header) (wait time.Duration, isAsked bool) {
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	text := header.Get("Retry-After")
	if date, err := http.ParseTime(text); err == nil {
		return max(date.Sub(now), 0), true
	}
	if n, ok := parseDecimal(text); ok {
		return seconds(n), true
	}
	for _, prefix := range []string{"X-Ratelimit-", "X-Rate-Limit-", "Ratelimit-"} {
		if reset, ok := parseDecimal(header.Get(prefix + "Reset")); ok && header.Get(prefix+"Remaining") == "0" {
			return untilReset(reset, now), true
		}
	}
	return 0, false
}

// untilReset takes a number of seconds, or an epoch in seconds or milliseconds: APIs differ.
func untilReset(reset float64, now time.Time) time.Duration {
	switch {
	case reset >= 1e12:
		return seconds(reset/1000 - float64(now.Unix()))
	case reset >= 9e8:
		return seconds(reset - float64(now.Unix()))
	}
	return seconds(reset)
}

var decimal = lazyregexp.New(`^\d+(\.\d*)?$`)

func parseDecimal(text string) (n float64, ok bool) {
	n, _ = strconv.ParseFloat(text, 64) // infinite if it is too large
	return n, decimal().MatchString(text)
}

func seconds(n float64) time.Duration {
	return time.Duration(min(max(n, 0), math.MaxInt32) * float64(time.Second))
}
