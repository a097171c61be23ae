package httpjson

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"
)

// A watchdog ends a request when the server has been silent for too long. The time
// that the query takes between reads does not count.
type watchdog struct {
	ctx      context.Context
	cancel   context.CancelCauseFunc
	patience time.Duration
	body     io.ReadCloser
}

func newWatchdog(ctx context.Context, patience time.Duration) *watchdog {
	w := &watchdog{patience: patience}
	w.ctx, w.cancel = context.WithCancelCause(ctx)
	return w
}

func (w *watchdog) await(call func() error) error {
	if w.patience > 0 {
		defer time.AfterFunc(w.patience, func() {
			w.cancel(fmt.Errorf("the server sent nothing for %s: %w", w.patience, os.ErrDeadlineExceeded))
		}).Stop()
	}
	switch err := call(); {
	case err != nil && w.ctx.Err() != nil: // even at the end: a server may end its reply because it was given up on
		return context.Cause(w.ctx)
	case err == nil || err == io.EOF && w.body != nil: //nolint:errorlint // a reader must not wrap it
		return err
	case errors.Is(err, io.EOF):
		return errors.New("the server closed the connection without a reply")
	default:
		return redacted{err}
	}
}

func (w *watchdog) do(client *http.Client, request *http.Request) (response *http.Response, err error) {
	err = w.await(func() error {
		response, err = client.Do(request)
		if err == nil {
			w.body = response.Body
		}
		return err
	})
	return response, err
}

func (w *watchdog) Read(p []byte) (n int, err error) {
	err = w.await(func() error {
		n, err = w.body.Read(p)
		return err
	})
	return n, err
}

func (w *watchdog) close() {
	w.cancel(nil)
	if w.body != nil {
		_ = w.body.Close() // it was only read
	}
}
