package redis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	goredis "github.com/redis/go-redis/v9"
)

const slotCount = 16384

var errMigrating = errors.New("the cluster's slots are migrating, so keys would be missed: run the query again when they have settled")

// A share is the part of a cluster that a node has. The epoch rises when it gains a slot.
type share struct {
	inCluster     bool
	epoch, ranges string
}

// share fails if the server will not say, or if keys are on their way to or from it.
func (s *server) share(ctx context.Context) (share, error) {
	replies, err := s.send(ctx, func(pipeline goredis.Pipeliner) {
		pipeline.ClusterNodes(ctx)
		_ = pipeline.Process(ctx, newHello(ctx)) // which only queues it
	})
	if err != nil {
		return share{}, err
	}
	nodes, hello := replies[0].(*goredis.StringCmd), replies[1].(*goredis.MapStringInterfaceCmd)
	for line := range strings.Lines(nodes.Val()) {
		const flagsAt, epochAt, rangesAt = 2, 6, 8
		fields := strings.Fields(line)
		if len(fields) < rangesAt || !slices.Contains(strings.Split(fields[flagsAt], ","), "myself") {
			continue
		}
		own := share{true, fields[epochAt], strings.Join(fields[rangesAt:], " ")}
		if strings.Contains(own.ranges, "[") {
			return own, errMigrating
		}
		return own, nil
	}
	if hello.Val()["mode"] == "cluster" || hello.Err() != nil && goredis.IsPermissionError(nodes.Err()) {
		return share{}, errors.New("cannot tell whether the servers have all of a cluster's keys: use a *ClusterClient, and allow the user +cluster|nodes")
	}
	return share{}, nil
}

// checkCovered fails if the shares are of a cluster, and leave out some of its slots.
func checkCovered(shares []share) error {
	if !slices.ContainsFunc(shares, func(s share) bool { return s.inCluster }) {
		return nil
	}
	covered := make([]bool, slotCount)
	for _, s := range shares {
		for slots := range strings.FieldsSeq(s.ranges) {
			from, to, _ := strings.Cut(slots, "-")
			first, firstErr := strconv.Atoi(from)
			last, lastErr := strconv.Atoi(cmp.Or(to, from))
			if err := cmp.Or(firstErr, lastErr); err != nil {
				return fmt.Errorf("the reply to CLUSTER NODES: %w", err)
			}
			for slot := max(first, 0); slot <= min(last, slotCount-1); slot++ {
				covered[slot] = true
			}
		}
	}
	covered = slices.DeleteFunc(covered, func(is bool) bool { return !is })
	if len(covered) < slotCount {
		return fmt.Errorf("the client reaches the masters of only %d of the cluster's %d slots: use a *ClusterClient, and see that each slot has a live master", len(covered), slotCount)
	}
	return nil
}
