package function

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

func masked(text string) string { return mask(semantics.String(text), new(arena.Arena)).Str() }

func TestWhatBecomesOneStar(t *testing.T) {
	for _, text := range []string{
		"7", "-7", "0.25", "1,234,567", "1e9", "1.5e-3", "1e-3", "2E+06", "1.2.3",
		"0xFF", "3f2a", "a1b2c3", "12345f", "deadbeef", "4bf92f3577b34da6a3ce929d0e0e4736",
		"9f8e7d6c-1111-4222-8333-abcdefabcdef", "12345678-ABCD-4222-8333-123456789012", "aa:bb:cc:dd:ee:0f", "00-1A-2B-3C-4D-5E",
		"10.0.0.1", "10.0.0.1:8080", "::1", "fe80::", "2001:db8::ff00:42:8329", "2001:db8:0:0:0:0:2:1", "::ffff:10.0.0.1", "[2001:db8::1]:443",
		"12:00", "9:05 PM", "12:00:00.123Z", "2026-03-01", "2026-03-01T12:00:00+01:00", "2026-03-01 12:00:00,123", "2026/03/01 12:00:00",
		"2026-03-01 12:00:00.5 +0000 UTC", "3/1/2026", "01/Mar/2026:12:00:00 -0700", "20260301T120000Z",
		"Mar  1 12:00:00", "Mar 1, 2026", "Sun, 01 Mar 2026 12:00:00 GMT", "Sun Mar  1 12:00:00 2026",
	} {
		for _, around := range []string{"*", "at * now", "(*)", "x=*, y", "to *: refused", "is *."} {
			assert.Equal(t, around, masked(strings.Replace(around, "*", text, 1)), text)
		}
	}
}

func TestWordsStay(t *testing.T) {
	const text = "v2 k8s utf8 sha256 face decade defaced ec2 e2e i18n TLSv1.3 std::bad_alloc Face::add a::b May Sun [::] [x] - Zoë \xff"
	a := new(arena.Arena)
	assert.Equal(t, text, mask(semantics.String(text), a).Str())
	assert.Zero(t, a.Size())
}

func TestThePatternsOfMessages(t *testing.T) {
	for text, want := range map[string]string{
		"took 12ms, 1h30m5.5s, 5d, 95.4MB, 12µs, 80%":                             "took *ms, *h*m*s, *d, *MB, *µs, *%",
		"GET /v2/users/17/orders/9?page=3 HTTP/1.1":                               "GET /v2/users/*/orders/*?page=* HTTP/*",
		"dial tcp 10.2.0.33:5432: i/o timeout (attempt 3/5)":                      "dial tcp *: i/o timeout (attempt */*)",
		"sshd[4721]: Failed password for root from 2001:db8::7 port 52144 ssh2":   "sshd[*]: Failed password for root from * port * ssh2",
		"worker-12 of user_99 read blk_-1608 in rows 5-10":                        "worker-* of user_* read blk_-* in rows *-*",
		"panic at main.go:123:4 +0x1d":                                            "panic at main.go:* +*",
		"pulled sha256:9b2a28eb47540823042a2ba401386845089bb7b62a9637d55816132c4": "pulled sha256:*",
		"ip:fe80::1 [::1] [10.0.0.1] ids=[1,22,3]":                                "ip:* [*] [*] ids=[*,*,*]",
		"耗时12毫秒": "耗时*毫秒",
	} {
		assert.Equal(t, want, masked(text))
	}
	assert.Equal(t, "bad: pattern takes a string, not the number 1", call(t, "pattern", `1`))
}

func TestAPatternIsItsTextWithStarsForSomeParts(t *testing.T) {
	parts := strings.Split("1|20|2026|a|f|e|x|0x|T|Z|Mar|Sun|-|+|:|::|.|,|/|[|]| |é|\xff|12:00|2026-03-01", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		text := ""
		for range random.IntN(10) {
			text += parts[random.IntN(len(parts))]
		}
		rest := text
		for kept := range strings.SplitSeq(masked(text), "*") {
			var found bool
			if _, rest, found = strings.Cut(rest, kept); !found {
				t.Fatalf("%q gives %q", text, masked(text))
			}
		}
	}
}
