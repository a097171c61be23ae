package redis

import (
	"cmp"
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
	session, err := k.open()
	if err != nil {
		return scan, k.explain(err)
	}
	scan.Read = func(ctx context.Context, sink source.Sink) error {
		return k.read(ctx, session, sink, k.batchesFor(offer))
	}
	scan.Close = session.close
	return scan, nil
}

func (k *keys) read(ctx context.Context, session *session, sink source.Sink, sizes batches) error {
	names, err := await(ctx, session, func() ([]string, error) { return k.list(ctx, session) })
	if err != nil {
		return k.explain(err)
	}
	put, values := sink.Entries(k.name, k.input...), fetcher{session: session}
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

// list returns the matching keys, sorted and without duplicates, since SCAN guarantees neither.
func (k *keys) list(ctx context.Context, session *session) (names []string, err error) {
	var lock sync.Mutex
	var nodes []slotSet
	err = session.each(ctx, func(server *server) error {
		own, slots, err := k.scan(ctx, server)
		lock.Lock()
		defer lock.Unlock()
		names = append(names, own...)
		nodes = append(nodes, slots)
		return err
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(names)
	return slices.Compact(names), checkCovered(nodes)
}

// scan returns the keys of one server and its cluster slots, and fails if the slots changed meanwhile.
func (k *keys) scan(ctx context.Context, server *server) (names []string, before slotSet, err error) {
	before, err = server.slots(ctx)
	if err != nil {
		return nil, before, err
	}
	for cursor, more := uint64(0), true; more; more = cursor != 0 {
		var page *goredis.ScanCmd
		_, err := server.send(ctx, func(pipeline goredis.Pipeliner) { page = pipeline.Scan(ctx, cursor, k.name, scanCount) })
		err = cmp.Or(err, page.Err())
		if err != nil {
			return nil, before, err
		}
		found, next := page.Val()
		names = append(names, found...)
		cursor = next
	}
	if !before.inCluster {
		return names, before, nil
	}
	after, err := server.slots(ctx)
	if err == nil && after != before {
		err = errMigrating
	}
	return names, before, err
}
