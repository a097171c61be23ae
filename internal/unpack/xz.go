package unpack

import (
	"io"

	"github.com/ulikunitz/xz"
)

func newXZReader(r io.Reader) (io.Reader, error) { return xz.NewReader(r) }
