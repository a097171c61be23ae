package main

import (
	"bytes"
	"encoding/json"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
)

type row = map[string]any

// load returns a function that decodes a set with encoding/json, once.
func load[T any](c config, set string, rows int) func() []T {
	return sync.OnceValue(func() []T {
		defer debug.SetGCPercent(debug.SetGCPercent(-1)) // nearly all that is allocated stays
		lines := slices.Collect(bytes.Lines(must(os.ReadFile(c.file(set, rows)))))
		decoded := make([]T, len(lines))
		onAllCores(len(lines), func(from, to int) { copy(decoded[from:to], unmarshaled[T](lines[from:to])) })
		runtime.GC()
		return decoded
	})
}

func unmarshaled[T any](lines [][]byte) []T {
	decoded := make([]T, len(lines))
	for i, line := range lines {
		check(json.Unmarshal(line, &decoded[i]))
	}
	return decoded
}

// onAllCores gives each core its part of the numbers below n.
func onAllCores(n int, work func(from, to int)) {
	var group sync.WaitGroup
	cores := runtime.GOMAXPROCS(0)
	for core := range cores {
		group.Go(func() { work(n*core/cores, n*(core+1)/cores) })
	}
	group.Wait()
}
