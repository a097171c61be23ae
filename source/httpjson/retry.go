package httpjson

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const longestWait = 2 * time.Minute // for all the tries of one page

// fetch asks until it gets a reply, or there is no use.
func (p *pager) fetch(ctx context.Context, u *url.URL, isPaged bool) (*reply, error) {
	waits, tries := backoff.NewExponentialBackOff(), 0
	waits.InitialInterval, waits.Multiplier = 100*time.Millisecond, 3
	patience := longestWait
	if deadline, ok := ctx.Deadline(); ok { // better the cause at once than a wait in vain
		patience = max(min(patience, time.Until(deadline)), 1)
	}
	var cause error
	r, err := backoff.Retry(ctx, func() (r *reply, _ error) {
		tries++
		if r, cause = p.try(ctx, u, isPaged); cause != nil && !isPassing(cause) {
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

// isPassing reports whether another try might fare better.
func isPassing(err error) bool {
	if status, ok := errors.AsType[*StatusError](err); ok {
		return slices.Contains([]int{408, 429, 502, 503, 504}, status.Code)
	}
	_, isRefusal := errors.AsType[refusal](err)
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	name, isLookup := errors.AsType[*net.DNSError](err)
	return !isRefusal && !isUntrusted && (!isLookup || !name.IsNotFound)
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

func retryAfter(header string) time.Duration {
	if date, err := http.ParseTime(header); err == nil {
		return max(time.Until(date), 0)
	}
	seconds, _ := strconv.ParseUint(header, 10, 31) // 0 if it is no number, and the most if it is too large
	return time.Duration(seconds) * time.Second
}
