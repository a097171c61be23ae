package redis

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	goredis "github.com/redis/go-redis/v9"
)

var (
	errServerChanged = errors.New("the server changed during the run, by a restart, a failover or a connection to another one: run the query again")
	errNotInSync     = errors.New("the replica is not in sync with its master, so it may lack rows: wait for it, or use the master")
)

// A singleClient is a *Client, or a type that embeds one.
type singleClient interface {
	Options() *goredis.Options
	Pipeline() goredis.Pipeliner
	Conn() *goredis.Conn
}

// A server pins one run to one Redis process, though a client's connections may lead to several.
// Each round trip checks the replication ID, which identifies a master. Replicas have the same ID,
// so the run holds one connection to a replica, as it does to a server that hides its ID.
type server struct {
	client singleClient
	held   *goredis.Conn
	first  *identity // nil until it has answered
}

type identity struct {
	replicationID string // or ""
	isReplica     bool
}

// send pipelines some commands, each of which keeps any error that Redis gave it.
func (s *server) send(ctx context.Context, add func(goredis.Pipeliner)) ([]goredis.Cmder, error) {
	if err := ctx.Err(); err != nil { // a held connection does not check it
		return nil, err
	}
	replies, who, err := s.roundTrip(ctx, add)
	if err == nil && s.first == nil && s.held == nil && (who.isReplica || who.replicationID == "") {
		s.held = s.client.Conn()
		replies, who, err = s.roundTrip(ctx, add)
	}
	switch {
	case err != nil:
		return nil, err
	case s.first == nil:
		s.first = &who
	case *s.first != who:
		return nil, errServerChanged
	}
	return replies, nil
}

func (s *server) roundTrip(ctx context.Context, add func(goredis.Pipeliner)) ([]goredis.Cmder, identity, error) {
	pipeline, hello := s.client.Pipeline(), newHello(ctx)
	if s.held != nil {
		pipeline = s.held.Pipeline()
		_ = pipeline.Process(ctx, hello) // this only queues the command
	}
	info := pipeline.Info(ctx, "replication")
	own := pipeline.Len()
	add(pipeline)
	replies, err := execute(ctx, pipeline)
	if err != nil {
		return nil, identity{}, err
	}
	who, err := identify(info, hello)
	return replies[own:], who, err
}

// newHello returns HELLO, the one command that tells a server's role and mode to a user with any permissions.
func newHello(ctx context.Context) *goredis.MapStringInterfaceCmd {
	return goredis.NewMapStringInterfaceCmd(ctx, "hello")
}

// identify fails for a replica that is not known to be in sync.
func identify(info *goredis.StringCmd, hello *goredis.MapStringInterfaceCmd) (identity, error) {
	value := func(name string) string {
		_, rest, _ := strings.Cut(info.Val(), "\n"+name+":")
		text, _, _ := strings.Cut(rest, "\r")
		return text
	}
	who := identity{value("master_replid"), value("role") == "slave"}
	switch {
	case who.isReplica && value("master_link_status") != "up":
		return who, errNotInSync
	case info.Err() != nil && hello.Val()["role"] == "replica", goredis.IsPermissionError(info.Err()) && hello.Err() != nil:
		return who, fmt.Errorf("cannot tell whether the server is a replica that is out of sync: allow the user +info, or use the master: %w", info.Err())
	}
	return who, nil
}

// execute runs a pipeline. An error that is Redis's reply to one command stays in that reply, and is not returned.
func execute(ctx context.Context, pipeline goredis.Pipeliner) ([]goredis.Cmder, error) {
	replies, err := pipeline.Exec(ctx)
	_, isReply := errors.AsType[goredis.Error](err)
	if isReply && slices.ContainsFunc(replies, func(reply goredis.Cmder) bool { return errors.Is(reply.Err(), err) }) {
		return replies, nil
	}
	return replies, err
}

func (s *server) close() {
	if s.held != nil {
		_ = s.held.Close() // this returns it to the pool
	}
}
