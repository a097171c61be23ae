package data

import (
	"fmt"
	"math"
	"time"
)

// CDN is an edge server's log: rows of about 340 bytes in one layout, with two nested objects and a unique id of 16 digits.
func CDN(seed uint64) Set {
	d := newDice(seed)
	return func(line []byte) []byte {
		return fmt.Appendf(line, `{"ts":%q,"id":"%016x","pop":%q,"client":{"ip":"%d.%d.%d.%d","country":%q,"asn":%d},`+
			`"request":{"method":%q,"host":%q,"path":"/%s/%d/%08x.%s"},"status":%d,"bytes":%d,"ttfb_ms":%.3f,"cache":%q,"agent":%q}`,
			d.time(5*time.Millisecond), d.Uint64(), pick(d, "ams", "fra", "gru", "iad", "lhr", "nrt", "sin", "sjc"),
			1+d.IntN(223), d.IntN(256), d.IntN(256), d.IntN(256), d.country(), 1000+d.IntN(64_000),
			pick(d, "GET", "GET", "GET", "GET", "HEAD", "POST"), pick(d, "static.example.com", "img.example.com", "media.example.net"),
			pick(d, "assets", "assets", "images", "images", "thumbnails", "video", "fonts"), d.IntN(1000), d.Uint32(), pick(d, "js", "css", "webp", "mp4", "woff2"),
			d.status(), int(math.Exp(9+2*d.NormFloat64())), math.Exp(4+1.2*d.NormFloat64()),
			pick(d, "HIT", "HIT", "HIT", "HIT", "HIT", "HIT", "HIT", "MISS", "MISS", "STALE"),
			pick(d, "Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/141.0 Safari/537.36", "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6) Mobile/15E148",
				"Mozilla/5.0 (X11; Linux x86_64; rv:143.0) Firefox/143.0", "okhttp/5.1.0"))
	}
}
