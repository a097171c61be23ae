package data

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// HeldOut is for a last check, on a shape that nothing was tuned on. Do not profile on it.
// It is spans of about 1.4 KB as Python writes them: spaces, floats in full, long messages, a tree of calls, and the id last.
func HeldOut(seed uint64) Set {
	d := newDice(seed)
	prose := func(words int) string {
		text := make([]string, words)
		for i := range text {
			text[i] = pick(d, "the", "model", "returned", "a", "partial", "batch", "while", "shard", "was", "loading", "weights", "from", "cache", "and",
				"retrying", "tokens", "exceeded", "budget", "for", "tenant", "queue", "depth", "rose", "above", "limit", `\"draft\"`, `step\n`, `r\u00e9sum\u00e9`,
				"checkpoint", "latency", "scheduler", "evicted", "request", "after", "with", "no", "replica", "ready", "in", "zone")
		}
		return strings.Join(text, " ")
	}
	var call func(depth int) string
	call = func(depth int) string {
		var calls []string
		for range d.IntN(3) * min(depth, 1) {
			calls = append(calls, call(depth-1))
		}
		return fmt.Sprintf(`{"fn": "%s.run", "self": %v, "calls": [%s]}`, d.service(), d.ExpFloat64()/1e4, strings.Join(calls, ", "))
	}
	return func(line []byte) []byte {
		scores := make([]string, 2+d.IntN(12))
		for i := range scores {
			scores[i] = fmt.Sprint(d.NormFloat64())
		}
		var cause string
		if d.IntN(8) == 0 {
			cause = fmt.Sprintf(`"cause": {"type": "TimeoutError", "text": "%s"}, `, prose(20))
		}
		id := d.id()
		return fmt.Appendf(line, `{"resource": {"cloud": {"region": %q, "spot": %t}, "host": "gpu-%d"}, "profile": %s, "scores": [%s], %s`+
			`"body": {"message": "%s"}, "started": %q, "timing": {"wall": {"ms": %v}, "queued": %v}, "outcome": {"reply": {"code": %d}}, "kind": %q, "span": "%s-%s-%s-%s-%s"}`,
			pick(d, "us-east-1", "us-east-2", "us-west-2", "eu-west-1", "eu-central-1", "ap-south-1", "ap-northeast-1", "sa-east-1"), d.IntN(3) == 0, d.IntN(500),
			call(5), strings.Join(scores, ", "), cause, prose(20+d.IntN(120)), d.time(time.Millisecond), math.Exp(4+1.2*d.NormFloat64()), d.ExpFloat64(), d.status(),
			pick(d, "server", "server", "server", "server", "client", "client", "client", "internal", "internal", "consumer"), id[:8], id[8:12], id[12:16], id[16:20], id[20:])
	}
}
