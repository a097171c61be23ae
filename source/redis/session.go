package redis

import (
	"context"
	"fmt"
	"sync"

	goredis "github.com/redis/go-redis/v9"
)

// A request is a command for each of some keys.
type request struct {
	keys []string
	add  func(pipeline goredis.Pipeliner, i int)
}

func (r request) addAll(pipeline goredis.Pipeliner) {
	for i := range r.keys {
		r.add(pipeline, i)
	}
}

// only returns the request for the keys at the given indexes.
func (r request) only(indexes []int) request {
	keys := make([]string, len(indexes))
	for n, i := range indexes {
		keys[n] = r.keys[i]
	}
	return request{keys, func(pipeline goredis.Pipeliner, n int) { r.add(pipeline, indexes[n]) }}
}

// A router knows which servers a kind of client has.
type router interface {
	// each calls visit, perhaps concurrently, for each server that may have keys.
	each(ctx context.Context, visit func(*server) error) error
	// route returns a reply for each key, from the server where it belongs.
	route(ctx context.Context, r request) ([]goredis.Cmder, error)
}

// servers holds the servers that a run has used.
type servers struct {
	lock sync.Mutex
	met  map[*goredis.Client]*server // a single client's server has the key nil
}

func (s *servers) of(client *goredis.Client) *server {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.met[client] == nil {
		s.met[client] = &server{client: client}
	}
	return s.met[client]
}

type single struct{ *server }

func (s single) each(_ context.Context, visit func(*server) error) error { return visit(s.server) }

func (s single) route(ctx context.Context, r request) ([]goredis.Cmder, error) {
	return s.send(ctx, r.addAll)
}

// A session is one run's use of a client.
type session struct {
	router
	servers  servers
	mayStray bool       // the client alone decides where keys belong, so one may be elsewhere
	busy     sync.Mutex // held during a call, which may outlast the run
}

func newSession(client goredis.UniversalClient) (*session, error) {
	s := &session{servers: servers{met: map[*goredis.Client]*server{}}}
	switch client := client.(type) {
	case singleClient:
		s.servers.met[nil] = &server{client: client}
		s.router = single{s.servers.met[nil]}
	case clusterClient:
		s.router = cluster{client, &s.servers}
		s.mayStray = client.Options().ClusterSlots != nil
	case ringClient:
		s.router = &ring{client: client, servers: &s.servers}
		s.mayStray = true
	default:
		return nil, fmt.Errorf("a client of type %T hides which servers it has: pass the *Client, *ClusterClient or *Ring inside it", client)
	}
	return s, nil
}

// ask returns a reply for each key, which keeps any error that Redis gave it.
func (s *session) ask(ctx context.Context, r request) ([]goredis.Cmder, error) {
	return await(ctx, s, func() ([]goredis.Cmder, error) {
		if s.mayStray {
			return s.routeAndConfirm(ctx, r)
		}
		return s.route(ctx, r)
	})
}

// askOne returns the reply to one command, or its error.
func askOne[C goredis.Cmder](ctx context.Context, s *session, key string, add func(goredis.Pipeliner) C) (zero C, _ error) {
	replies, err := s.ask(ctx, request{[]string{key}, func(pipeline goredis.Pipeliner, _ int) { add(pipeline) }})
	if err != nil {
		return zero, err
	}
	return replies[0].(C), replies[0].Err()
}

// close gives back any connections, without waiting for a call that the run has given up on.
func (s *session) close() {
	release := func() {
		defer s.busy.Unlock()
		for _, server := range s.servers.met {
			server.close()
		}
	}
	if s.busy.TryLock() {
		release()
		return
	}
	go func() {
		s.busy.Lock()
		release()
	}()
}

// await gives up on a call when ctx ends, which go-redis by default does not.
// The call then ends by the client's own timeout.
func await[T any](ctx context.Context, s *session, call func() (T, error)) (zero T, _ error) {
	if ctx.Done() == nil {
		return call()
	}
	s.busy.Lock()
	var result T
	var err error
	done := make(chan any, 1)
	go func() {
		defer func() { done <- recover() }()
		defer s.busy.Unlock()
		result, err = call()
	}()
	select {
	case panicked := <-done:
		if panicked != nil {
			panic(panicked) // a hook of the caller's panicked, so repeat that on the caller's goroutine
		}
		return result, err
	case <-ctx.Done():
		return zero, ctx.Err()
	}
}
