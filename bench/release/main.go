// Command release runs queries on the maps of a file, for bench to time. It is built twice: against this checkout
// and against an earlier one, so it uses only what both have.
//
// Each line of standard input names a query. The reply is a line, which holds a digest of the result if the name ends in "?".
package main

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"runtime"
	"strings"

	"github.com/winnow/winnow"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: release FILE")
	}
	rows := load(os.Args[1])
	runtime.GC()
	ctx, index := context.Background(), winnow.NewIndex(rows)
	queries := map[string]func() ([]winnow.Group, error){
		"two-key sort": func() ([]winnow.Group, error) {
			sorted, err := winnow.From(rows).Sort("service").Sort("latency_ms", winnow.Desc).Rows(ctx)
			return []winnow.Group{{Rows: sorted}}, err
		},
		"Groups":                 func() ([]winnow.Group, error) { return winnow.From(rows).GroupBy("service").Groups(ctx) },
		"Groups on a warm index": func() ([]winnow.Group, error) { return index.Query().GroupBy("service").Groups(ctx) },
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		name, wantsDigest := strings.CutSuffix(lines.Text(), "?")
		groups, err := queries[name]()
		if err != nil {
			log.Fatal(err)
		}
		if wantsDigest {
			fmt.Print(digest(groups))
		}
		fmt.Println()
	}
}

func load(path string) (rows []winnow.Row) {
	text, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	for line := range bytes.Lines(text) {
		var row winnow.Row
		if err := json.Unmarshal(line, &row); err != nil {
			log.Fatal(err)
		}
		rows = append(rows, row)
	}
	return rows
}

func digest(groups []winnow.Group) string {
	var text []byte
	for _, group := range groups {
		text = fmt.Append(text, group.Key)
		for _, row := range group.Rows {
			text = fmt.Append(text, row["trace_id"])
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256(text))
}
