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

// A slotSet is the hash slots that one node of a cluster serves. The epoch rises when it gains a slot.
type slotSet struct {
	inCluster     bool
	epoch, ranges string
}

// slots returns the server's slots. It fails if the server will not say, or if any slot is migrating.
func (s *server) slots(ctx context.Context) (slotSet, error) {
	replies, err := s.send(ctx, func(pipeline goredis.Pipeliner) {
		pipeline.ClusterNodes(ctx)
		_ = pipeline.Process(ctx, newHello(ctx)) // this only queues the command
	})
	if err != nil {
		return slotSet{}, err
	}
	nodes, hello := replies[0].(*goredis.StringCmd), replies[1].(*goredis.MapStringInterfaceCmd)
	for line := range strings.Lines(nodes.Val()) {
		const flagsAt, epochAt, rangesAt = 2, 6, 8
		fields := strings.Fields(line)
		if len(fields) < rangesAt || !slices.Contains(strings.Split(fields[flagsAt], ","), "myself") {
			continue
		}
		own := slotSet{true, fields[epochAt], strings.Join(fields[rangesAt:], " ")}
		if strings.Contains(own.ranges, "[") {
			return own, errMigrating
		}
		return own, nil
	}
	if hello.Val()["mode"] == "cluster" || hello.Err() != nil && goredis.IsPermissionError(nodes.Err()) {
		return slotSet{}, errors.New("cannot tell whether the servers have all of a cluster's keys: use a *ClusterClient, and allow the user +cluster|nodes")
	}
	return slotSet{}, nil
}

// checkCovered fails if the nodes belong to a cluster, and do not cover all of its slots.
func checkCovered(nodes []slotSet) error {
	if !slices.ContainsFunc(nodes, func(s slotSet) bool { return s.inCluster }) {
		return nil
	}
	covered := make([]bool, slotCount)
	for _, s := range nodes {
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
