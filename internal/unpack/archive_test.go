package unpack_test

import (
	"bytes"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/unpack"
)

func TestBzip2AndXZAreReadWholeOrFail(t *testing.T) {
	for _, name := range []string{"testdata/two.bz2", "testdata/two.xz"} {
		packed, err := os.ReadFile(name)
		require.NoError(t, err)
		text, err := io.ReadAll(unpack.Text(bytes.NewReader(bytes.Repeat(packed, 2))))
		require.NoError(t, err)
		assert.Equal(t, strings.Repeat("{\"n\":1}\n{\"n\":2}\n", 2), string(text))
		for size := 4; size < len(packed); size++ {
			_, err := io.ReadAll(unpack.Text(bytes.NewReader(packed[:size])))
			require.Error(t, err, "%d bytes of %s", size, name)
		}
	}
}

func TestTextMayBeginAsBzip2Does(t *testing.T) {
	for _, plain := range []string{"BZ", "BZh", "BZh=1\n"} {
		text, err := io.ReadAll(unpack.Text(strings.NewReader(plain)))
		require.NoError(t, err)
		assert.Equal(t, plain, string(text))
	}
}
