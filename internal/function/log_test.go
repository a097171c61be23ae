package function

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

func init() {
	exampleConstants[[2]string{"cidr", "block"}] = "10.0.0.0/8"
	hasValueForNull["cidr"] = true
}

// withConstants binds a function of one field.
func withConstants(t *testing.T, name string, constants ...any) *Function {
	t.Helper()
	args := make([]Argument, 1)
	for _, c := range constants {
		args = append(args, Argument{Constant: semantics.Of(c)})
	}
	f, err := Named(name).With(args)
	require.NoError(t, err)
	return f
}

func TestCIDR(t *testing.T) {
	blocks := []any{"10.1.2.3/8", []string{"fc00::/7", "::1", "192.0.2.7"}, "::ffff:198.51.100.0/120", "::ffff:203.0.113.9"}
	for want, addresses := range map[string]string{
		"true":  `10.0.0.0 10.255.255.255 10.0.0.1:80 ::ffff:10.0.0.1 [::ffff:10.0.0.1]:80 FD00::1 fd00::1%eth0 [fd00::1%eth0]:80 [::1]:443 [::1] 192.0.2.7 198.51.100.4 203.0.113.9`,
		"false": `9.255.255.255 11.0.0.0 192.0.2.8 ::2 ::10.0.0.1 fe00:: -`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			assert.Equal(t, want, call(t, "cidr", strconv.Quote(address), blocks...), address)
		}
	}
	for text := range strings.FieldsSeq(`host host:80 10.0.0 010.0.0.1 10.0.0.1: 10.0.0.1:70000 10.0.0.0/8 [10.0.0.1] [ [] [::1 10.0.0.1,10.0.0.2`) {
		assert.Contains(t, call(t, "cidr", strconv.Quote(text), blocks...), "is not an IP address", text)
	}
	assert.Equal(t, "false", call(t, "cidr", `""`, blocks...))
	assert.Equal(t, "false", call(t, "cidr", `"10.0.0.1"`, "::/0", []string{}))
	assert.Equal(t, "bad: cidr takes a string, not the number 1", call(t, "cidr", `1`, blocks...))
	for _, block := range []any{"", "10.0.0.0/33", "10/8", "10.0.0.1:80", "fe80::1%eth0", "fe80::%eth0/64", []any{"::1", nil}, []any{5}} {
		assert.Contains(t, call(t, "cidr", `"::1"`, block), "refused", block)
	}
}

func TestCIDRAgreesWithTryingEachBlock(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func() netip.Addr {
		if last := byte(random.Uint32()); random.IntN(2) == 0 {
			return netip.AddrFrom4([4]byte{3: last})
		}
		return netip.AddrFrom16([16]byte{15: byte(random.Uint32())})
	}
	for range 200 {
		blocks := make([]netip.Prefix, random.IntN(16))
		for i := range blocks {
			address := draw()
			blocks[i] = netip.PrefixFrom(address, address.BitLen()-random.IntN(8))
		}
		f := withConstants(t, "cidr", blocks)
		for range 50 {
			address := draw()
			want := slices.ContainsFunc(blocks, func(block netip.Prefix) bool { return block.Contains(address) })
			require.Equal(t, want, f.Apply(semantics.String(address.String()), nil).IsTrue(), "%v in %v", address, blocks)
		}
	}
}

func TestSeverityOfNames(t *testing.T) {
	for want, names := range map[int]string{
		1: "trace FINEST DEBUG-4 DEBUG-99", 5: "debug Verbose FINER INFO-4", 6: "FINE debug2", 7: "CONFIG", 9: "INFO Informational", 10: "notice",
		13: "warn WARNING", 15: "WARN+2 WARN3", 17: "error err SEVERE", 18: "crit CRITICAL dpanic", 19: "alert panic",
		21: "Fatal emerg ERROR+4", 24: "FATAL4 ERROR+9223372036854775807",
	} {
		for name := range strings.FieldsSeq(names) {
			assert.Equal(t, strconv.Itoa(want), call(t, "severity", strconv.Quote(name)), name)
			assert.Equal(t, strconv.Itoa(want), call(t, "severity", `"`+name+` "`, "pino"), name)
		}
	}
	assert.Equal(t, "21", call(t, "severity", `"CRITICAL"`, "python"))
	for json := range strings.FieldsSeq(`"loud" "warn5" "warn+" "warn+x" "notice2" "informationally" "İNFO" true {}`) {
		assert.Contains(t, call(t, "severity", json), "is not a level such as", json)
	}
	assert.Equal(t, []string{"none", "none"}, []string{call(t, "severity", `""`), call(t, "severity", `"-"`)})
}

func TestSeverityOfNumbers(t *testing.T) {
	for scale, levels := range map[string]string{
		"pino":   "9=bad 10=1 20=5 30=9 35=9 40=13 50=17 60=21 70=bad 30.0=9 30.5=bad",
		"python": "-1=bad 0=none 5=1 10=5 20=9 25=9 30=13 40=17 50=21 60=bad",
		"syslog": "-1=bad 0=21 1=19 2=18 3=17 4=13 5=10 6=9 7=5 8=bad",
		"slog":   "-99=1 -8=1 -4=5 0=9 2=11 4=13 8=17 12=21 99=24 0.5=bad",
		"otel":   "-1=bad 0=none 1=1 24=24 25=bad",
	} {
		for pair := range strings.FieldsSeq(levels) {
			level, want, _ := strings.Cut(pair, "=")
			for _, json := range []string{level, strconv.Quote(level)} {
				got, _, _ := strings.Cut(call(t, "severity", json, scale), ":")
				assert.Equal(t, want, got, "%s on %s", json, scale)
			}
		}
	}
	assert.Contains(t, withConstants(t, "severity").Apply(semantics.Int(30), nil).Fault().Fix, `"pino"`)
	assert.Contains(t, call(t, "severity", `1`, "bunyan"), `refused: "bunyan" is not a scale`)
}

func TestSeverityOfAnOperand(t *testing.T) {
	read := withConstants(t, "severity", "pino").ReadOperand
	for json, want := range map[string]string{`"warn"`: "13", `"40"`: "13", `17`: "17", `"wran"`: "bad", `""`: "bad"} {
		got, _, _ := strings.Cut(show(read(semantics.Raw(json))), ":")
		assert.Equal(t, want, got, json)
	}
}

func TestLogfmt(t *testing.T) {
	for line, want := range map[string]string{
		`n=5 x=-1.5 ok=true s="5" v=1.10 h=12e345 e= z=null`: `{"n":5,"x":-1.5,"ok":true,"s":"5","v":"1.10","h":"12e345","e":"","z":"null"}`,
		`saved a=1 b="x\ty" a=2 "\x61"=3 fine`:               `{"a":3,"b":"x\ty"}`,
		`plain prose`:                                        "none",
		`a=1 b="x`:                                           `bad: the string "a=1 b=\"x" is not logfmt: a quote is not closed`,
	} {
		assert.Equal(t, want, call(t, "logfmt", strconv.Quote(line)), line)
	}
	assert.Equal(t, "bad: logfmt takes a string, not the number 1", call(t, "logfmt", `1`))
}

func TestLogfmtWithManyKeys(t *testing.T) {
	const keys = 100_000
	var line strings.Builder
	for i := range 2 * keys {
		fmt.Fprintf(&line, "k%d=%d ", i%keys, i)
	}
	got := readLogfmt(semantics.String(line.String()), new(arena.Arena))
	assert.Equal(t, keys, got.Len())
	assert.Equal(t, []string{"100000", "199999"}, []string{show(got.Key("k0")), show(got.Key("k99999"))})

	a := &arena.Arena{Limit: semantics.Limit{Bytes: 1 << 16}}
	assert.Same(t, semantics.ErrTooLarge, readLogfmt(semantics.String(line.String()), a).Fault())
	assert.LessOrEqual(t, a.Size(), a.Bytes)
}

func TestURL(t *testing.T) {
	for text, want := range map[string]string{
		"HTTPS://me:secret@a.example:8443/a%20b?q=x+y&n=1#t%20p": `{"scheme":"https","host":"a.example","port":8443,"path":"/a b","query":{"n":"1","q":"x y"},"fragment":"t p"}`,
		"http://[::1]:80":             `{"scheme":"http","host":"::1","port":80}`,
		"http://a.example:?&#":        `{"scheme":"http","host":"a.example"}`,
		"//me:secret@a.example/p":     `{"host":"a.example","path":"/p"}`,
		"/p?a=1&b&a=2&&=3&a=":         `{"path":"/p","query":{"":"3","a":["1","2",""],"b":""}}`,
		"/p;v=1?a=1;b=2":              `{"path":"/p;v=1","query":{"a":"1;b=2"}}`,
		"/100%/%2e%2e?a=%zz%41&%=%4":  `{"path":"/100%/..","query":{"%":"%4","a":"%zzA"}}`,
		"*":                           `{"path":"*"}`,
		"mailto:a%20b@c.example?cc=d": `{"scheme":"mailto","path":"a b@c.example","query":{"cc":"d"}}`,
		"":                            "none",
		"-":                           "none",
	} {
		assert.Equal(t, want, call(t, "url", strconv.Quote(text)), text)
	}
	for _, text := range []string{
		"plain prose", "a.example/p", "a.example:443", "http://a b/", "http://a:70000", "/a\n", "?" + strings.Repeat("a&", 20_000),
		"me:secret@a.example", "http://me:secret/x@a.example", "jdbc:mysql://me:secret@a.example",
	} {
		got := call(t, "url", strconv.Quote(text))
		assert.Contains(t, got, "is not a URL")
		assert.NotContains(t, got, "secret")
	}
	assert.Equal(t, "bad: url takes a string, not the number 1", call(t, "url", `1`))
}

func TestAnObjectMayBeAsLargeAsARow(t *testing.T) {
	for _, name := range []string{"logfmt", "url"} {
		got := Named(name).Apply(semantics.String("/p?a=12345"), &arena.Arena{Largest: 9})
		assert.ErrorContains(t, got.Fault(), "more than 9 bytes", name)
	}
}

func TestLogsAreReadWithoutAllocating(t *testing.T) {
	for text, f := range map[string]*Function{
		"10.0.0.1":                   withConstants(t, "cidr", "10.0.0.0/8"),
		"10.0.0.1:80":                withConstants(t, "cidr", "10.0.0.0/8"),
		"[fd00::1]:443":              withConstants(t, "cidr", "fc00::/7"),
		"WARN+2":                     withConstants(t, "severity"),
		"30":                         withConstants(t, "severity", "pino"),
		`a=1.5 b="x\ty" c=word d=5s`: withConstants(t, "logfmt"),
		"1.3.2026 13:00":             withConstants(t, "parse_time", "%d.%m.%Y %H:%M", "Europe/Oslo"),
		"2026-03-01T12:00:00Z":       withConstants(t, "format_time", "%c", "Europe/Oslo"),
	} {
		a := new(arena.Arena)
		assert.NotEqual(t, semantics.KindBad, f.Apply(semantics.String(text), a).Kind(), text)
		assert.Zero(t, testing.AllocsPerRun(10, func() {
			a.Release(arena.Level{})
			f.Apply(semantics.String(text), a)
		}), text)
	}
}
