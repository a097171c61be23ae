//go:build !amd64 || purego

package docker

import "github.com/winnow/winnow/internal/jsontext"

func appendUnescaped(dst []byte, s string) []byte { return jsontext.AppendUnescaped(dst, s) }
