package redis

import (
	"context"
	"errors"
	"slices"
	"sync"

	goredis "github.com/redis/go-redis/v9"

	"github.com/winnow/winnow/source"
)

// Keys returns a row for each key that matches a SCAN pattern, in the byte order
// of the keys. A string holds a JSON object, and a hash is a row of strings. A
// key of another type is a bad row. A run holds the names of the keys in memory.
func Keys(client goredis.UniversalClient, pattern string, options ...Option) source.Source {
	return &keys{newSettings(client, pattern, options)}
}

type keys struct{ settings }

func (k *keys) Read(ctx context.Context, sink source.Sink) error {
	return source.ReadPlain(ctx, k, sink)
}

func (k *keys) Prepare(_ context.Context, offer source.Offer) (scan source.Scan, _ error) {
	switch {
	case k.keyPrefix != nil || k.timeUnit != nil:
		return scan, k.explain(errors.New("the options MemberKeys and TimeScores are for SortedSet"))
	case k.name == "":
		return scan, k.explain(errors.New(`the pattern is empty: for every key, write "*"`))
	case offer.Sort != nil:
		offer.Limit = 0
	case offer.Limit > 0:
		scan.Took = source.Limit
	}
	scan.Commands = []source.Command{{Text: "SCAN 0 MATCH ? COUNT ?", Args: []any{k.name, scanCount}}, fetchCommand}
	scan.Read = func(ctx context.Context, sink source.Sink) error { return k.read(ctx, sink, k.batchesFor(offer)) }
	return scan, k.check()
}

func (k *keys) read(ctx context.Context, sink source.Sink, sizes batches) error {
	names, err := await(ctx, k.client, func() ([]string, error) { return k.list(ctx) })
	if err != nil {
		return k.explain(err)
	}
	put, values := sink.Entries(k.name, k.input...), fetcher{client: k.client}
	for len(names) > 0 {
		batch := names[:min(sizes.next(), len(names))]
		entries, err := values.fetch(ctx, batch)
		if err != nil {
			return k.explain(err)
		}
		for _, entry := range entries {
			if entry != nil {
				if err := put(*entry); err != nil {
					return err
				}
			}
		}
		names = names[len(batch):]
	}
	return nil
}

const scanCount = 4096

// list returns the keys in order, each once, which SCAN itself promises neither of.
func (k *keys) list(ctx context.Context) (names []string, err error) {
	var lock sync.Mutex
	err = eachServer(ctx, k.client, func(server goredis.Cmdable) error {
		for cursor := uint64(0); ; {
			page, next, err := server.Scan(ctx, cursor, k.name, scanCount).Result()
			lock.Lock()
			names = append(names, page...)
			lock.Unlock()
			if cursor = next; err != nil || cursor == 0 {
				return err
			}
		}
	})
	slices.Sort(names)
	return slices.Compact(names), err
}
