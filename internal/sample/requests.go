package sample

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"
)

// A Request is a row of a typical log.
type Request struct {
	Time    time.Time `json:"time"`
	Level   string    `json:"level"`
	Service string    `json:"service"`
	Message string    `json:"message"`
	HTTP    struct {
		Path   string `json:"path"`
		Status int    `json:"status"`
	} `json:"http"`
	Latency float64  `json:"latency_ms"`
	User    int      `json:"user"`
	Tags    []string `json:"tags"`
	Items   []Item   `json:"items"`
}

// An Item is an element of an array in a Request.
type Item struct {
	SKU string `json:"sku"`
	Qty int    `json:"qty"`
}

// Requests returns the same rows as structs, as maps and as JSON Lines.
func Requests(t testing.TB, n int) (structs []Request, maps []map[string]any, lines []byte) {
	dice := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[dice.IntN(len(from))] }
	structs, maps = make([]Request, n), make([]map[string]any, n)
	for i := range structs {
		r := &structs[i]
		r.Time = time.UnixMilli(1772366400000 + int64(i*50+dice.IntN(500))).UTC()
		r.Level, r.Service = pick("info", "info", "info", "info", "warn", "error"), pick("api", "auth", "billing", "cart", "search")
		r.Message = pick("request completed", "upstream timeout after 3 attempts", `user "guest" signed in`)
		r.HTTP.Path, r.HTTP.Status = fmt.Sprint("/orders/", dice.IntN(1e5)), 200+100*dice.IntN(4)
		r.Latency, r.User = float64(dice.IntN(1e5))/100, dice.IntN(n)
		r.Tags = []string{pick("prod", "staging"), pick("web", "mobile", "canary")}
		r.Items = []Item{{pick("A1", "B2"), dice.IntN(9)}, {pick("A3", "C4"), dice.IntN(9)}}
		line, err := json.Marshal(r)
		if err = errors.Join(err, json.Unmarshal(line, &maps[i])); err != nil {
			t.Fatal(err)
		}
		lines = append(append(lines, line...), '\n')
	}
	return structs, maps, lines
}
