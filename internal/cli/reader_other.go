//go:build !linux

package cli

import (
	"context"
	"io"
)

func whileRead(ctx context.Context, _ io.Writer) (_ context.Context, stop func()) {
	return ctx, func() {}
}
