package redis

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	goredis "github.com/redis/go-redis/v9"
)

func strayError(key string) error {
	return fmt.Errorf("the key %.80q is on a server where the client does not look for it, as after a change of shards: move or delete that copy", key)
}

// routeAndConfirm takes a key to be missing only if no server has it. One
// that has only just been written is found by asking again.
func (s *session) routeAndConfirm(ctx context.Context, r request) ([]goredis.Cmder, error) {
	const tries = 4
	replies, err := s.route(ctx, r)
	if err != nil {
		return nil, err
	}
	var indexes []int
	for i, reply := range replies {
		if isEmpty(reply) {
			indexes = append(indexes, i)
		}
	}
	for try := 1; len(indexes) > 0; try++ {
		found, err := s.findAnywhere(ctx, r, indexes)
		if err != nil || len(found) == 0 {
			return replies, err
		}
		if try == tries {
			return nil, strayError(r.keys[found[0]])
		}
		again, err := s.route(ctx, r.only(found))
		if err != nil {
			return nil, err
		}
		for n, i := range found {
			replies[i] = again[n]
		}
		indexes = slices.DeleteFunc(found, func(i int) bool { return !isEmpty(replies[i]) })
	}
	return replies, nil
}

// findAnywhere returns those of the indexes into r.keys for which some server has the key.
func (s *session) findAnywhere(ctx context.Context, r request, indexes []int) (found []int, err error) {
	var lock sync.Mutex
	err = s.each(ctx, func(server *server) error {
		replies, err := server.send(ctx, r.only(indexes).addAll)
		lock.Lock()
		defer lock.Unlock()
		for n, reply := range replies {
			if !isEmpty(reply) && !isRedirect(reply) {
				found = append(found, indexes[n])
			}
		}
		return err
	})
	slices.Sort(found)
	return slices.Compact(found), err
}

// checkWhole fails if more than one server has a sorted set, since each may have part of it.
func (s *session) checkWhole(ctx context.Context, key string) error {
	if !s.mayStray {
		return nil
	}
	type holder struct{ address, replicationID string } // two shards may be one server
	var lock sync.Mutex
	holders := map[holder]bool{}
	_, err := await(ctx, s, func() (any, error) {
		return nil, s.each(ctx, func(server *server) error {
			replies, err := server.send(ctx, func(pipeline goredis.Pipeliner) { pipeline.ZCard(ctx, key) })
			if err != nil || isEmpty(replies[0]) || replies[0].Err() != nil { // the run itself meets any error that matters
				return err
			}
			lock.Lock()
			defer lock.Unlock()
			holders[holder{server.client.Options().Addr, server.first.replicationID}] = true
			return nil
		})
	})
	if err == nil && len(holders) > 1 {
		return strayError(key)
	}
	return err
}

// isEmpty reports whether a reply means that the key is missing.
func isEmpty(reply goredis.Cmder) bool {
	if reply.Err() != nil {
		return errors.Is(reply.Err(), goredis.Nil)
	}
	switch reply := reply.(type) {
	case *goredis.MapStringStringCmd:
		return len(reply.Val()) == 0
	case *goredis.ZSliceCmd:
		return len(reply.Val()) == 0
	case *goredis.IntCmd:
		return reply.Val() == 0
	}
	return false
}
