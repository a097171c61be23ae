package logfmt

import (
	"errors"
	"io"
	"log/slog"
	"strings"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// read returns the keys and values of a line in turn.
func read(line string) (texts []string, err error) {
	var buffer []byte
	for {
		pair, rest, err := Cut(line, &buffer)
		if errors.Is(err, io.EOF) {
			return texts, nil
		}
		if err != nil {
			return nil, err
		}
		texts = append(texts, pair.Key, pair.Value)
		line = rest
	}
}

func TestPairs(t *testing.T) {
	for line, want := range map[string][]string{
		``:                         nil,
		`plain "quoted" 5" prose`:  nil,
		`he said "hello`:           nil,
		`a = b == c =d ==e`:        nil,
		"a=1\tb=two\r\n":           {"a", "1", "b", "two"},
		`a= word b="" c=`:          {"a", "", "b", "", "c", ""},
		`saw "a=1 b=2", c=3`:       {"c", "3"},
		`u=/p?q=1 k=YQ== p=C:\tmp`: {"u", "/p?q=1", "k", "YQ==", "p", `C:\tmp`},
		`"a b"="c \"d\" \\" e=f`:   {"a b", `c "d" \`, "e", "f"},
		`a="\/\ud83d\ude00"`:       {"a", "/😀"},
		"a=\"\xff\n\\t\"":          {"a", "\xff\n\t"},
	} {
		got, err := read(line)
		require.NoError(t, err, line)
		assert.Equal(t, want, got, line)
	}
}

func TestBrokenQuoting(t *testing.T) {
	for line, want := range map[string]error{
		`a="b`: errUnclosed, `a="b\"`: errUnclosed, `a="b\`: errUnclosed, `"a b=1`: errUnclosed,
		`a="b"c`: errStray, `a="b"c"`: errStray, `a=b"c d"`: errStray, `a"b=1`: errStray,
		`a="\q"`: errEscape, `"\q"=1`: errEscape,
	} {
		_, err := read(line)
		assert.Equal(t, want, err, line)
	}
}

func TestLiterals(t *testing.T) {
	for want, values := range map[bool]string{
		true:  `true false 0 -5 100 1.5 1.0 0.05 -1.10 1e+06 1e-07 1.5e10 12345678901234567890123`,
		false: `"5" "true" "" TRUE null NaN 007 +5 .5 1. 5ms 0x10 1.10 1.2.3 12e345 12E3 1e+999 -`,
	} {
		for value := range strings.FieldsSeq(values) {
			pair, _, err := Cut("k="+value, new([]byte))
			require.NoError(t, err)
			assert.Equal(t, want, pair.IsLiteral(), value)
		}
	}
	assert.False(t, Pair{Key: "k"}.IsLiteral())
}

func TestItReadsWhatSlogWrites(t *testing.T) {
	pieces := gen.OneConstOf("a", "5", " ", "=", `"`, `\`, "\n", "\x00", "\x1b", "\x7f", "\xff", "é", "\u00a0", "\ufffd", "😀", "\U000e0001")
	texts := gen.SliceOf(pieces).Map(func(parts []string) string { return strings.Join(parts, "") })
	parameters := gopter.DefaultTestParametersWithSeed(1)
	parameters.MaxSize, parameters.MinSuccessfulTests = 6, 2000
	properties := gopter.NewProperties(parameters)
	properties.Property("a key and a value come back", prop.ForAll(func(key, value string) bool {
		var line strings.Builder
		slog.New(slog.NewTextHandler(&line, nil)).Info(value, key, value)
		got, err := read(line.String())
		return err == nil && len(got) == 8 && assert.Equal(t, []string{"msg", value, key, value}, got[4:])
	}, texts, texts))
	properties.TestingRun(t)
}
