package redis

import (
	"context"
	"errors"
	"maps"
	"slices"

	goredis "github.com/redis/go-redis/v9"

	"github.com/winnow/winnow/source"
)

var fetchCommand = source.Command{Text: "GET or HGETALL each key, in pipelines"}

var errWrongType = errors.New("the key holds neither a string nor a hash")

// A fetcher gets the rows at keys. It pipelines single commands, since MGET
// fails across a cluster's slots and takes a key of another type for a missing one.
type fetcher struct {
	session     *session
	hashesFirst bool // most keys of the last batch were hashes
}

// fetch returns an entry for each key, or nil for one that has gone.
func (f *fetcher) fetch(ctx context.Context, keys []string) ([]*source.Entry, error) {
	entries, left := make([]*source.Entry, len(keys)), make([]int, len(keys))
	for i := range left {
		left[i] = i
	}
	for try, asHashes := range []bool{f.hashesFirst, !f.hashesFirst} {
		if len(left) == 0 {
			break
		}
		replies, err := f.session.ask(ctx, valuesAt(ctx, keys, asHashes).only(left))
		if err != nil {
			return nil, err
		}
		var others []int
		for n, i := range left {
			switch err := replies[n].Err(); {
			case isEmpty(replies[n]):
			case err == nil:
				entries[i] = entryOf(keys[i], replies[n])
			case goredis.HasErrorPrefix(err, "WRONGTYPE"):
				others = append(others, i)
			default:
				return nil, err
			}
		}
		left = others
		if try == 0 && len(left) > len(keys)/2 {
			f.hashesFirst = !asHashes
		}
	}
	for _, i := range left {
		entries[i] = &source.Entry{Key: keys[i], Err: errWrongType}
	}
	return entries, nil
}

func valuesAt(ctx context.Context, keys []string, asHashes bool) request {
	return request{keys, func(pipeline goredis.Pipeliner, i int) {
		if asHashes {
			pipeline.HGetAll(ctx, keys[i])
		} else {
			pipeline.Get(ctx, keys[i])
		}
	}}
}

func entryOf(key string, reply goredis.Cmder) *source.Entry {
	if text, ok := reply.(*goredis.StringCmd); ok {
		return &source.Entry{Key: key, JSON: text.Val()}
	}
	hash := reply.(*goredis.MapStringStringCmd).Val()
	entry := &source.Entry{Key: key, Columns: slices.AppendSeq(make([]string, 0, len(hash)), maps.Keys(hash)), Values: make([]any, len(hash))}
	slices.Sort(entry.Columns)
	for i, name := range entry.Columns {
		entry.Values[i] = hash[name]
	}
	return entry
}
