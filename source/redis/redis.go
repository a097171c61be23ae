// Package redis reads rows from Redis, in batches, through go-redis v9.
//
// A run is not a snapshot. It returns exactly once each row that stays in place
// throughout, whatever else is added, removed or moved. Where a failover,
// a replica or a change of shards might hide such a row, the run fails.
package redis

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/winnow/winnow/source"
)

// An Option changes how rows are read.
type Option func(*settings)

// BatchSize sets how many rows one round trip fetches: 1,024 by default. Lower it for large values.
func BatchSize(n int) Option { return func(s *settings) { s.batchSize = n } }

// Input says how JSON text is read, as by winnow.Lenient.
func Input(options ...source.Option) Option {
	options = slices.Clone(options)
	return func(s *settings) { s.input = append(s.input, options...) }
}

// MemberKeys says that the members of a [SortedSet] are not rows, but name them:
// each row is at the key prefix+member, as for [Keys]. A key that has expired
// is skipped, but a set in which no member names a key is an error.
func MemberKeys(prefix string) Option { return func(s *settings) { s.keyPrefix = &prefix } }

// TimeScores says that the score field of a [SortedSet] holds times, either all as
// text or all as epochs in one unit, and that a score counts these units since
// 1970: time.Second, Millisecond, Microsecond or Nanosecond. It may have a fraction.
func TimeScores(unit time.Duration) Option { return func(s *settings) { s.timeUnit = &unit } }

type settings struct {
	client    goredis.UniversalClient
	name      string // for errors
	batchSize int
	input     []source.Option
	keyPrefix *string
	timeUnit  *time.Duration
}

func newSettings(client goredis.UniversalClient, name string, options []Option) settings {
	s := settings{client: client, name: name, batchSize: 1024}
	for _, option := range options {
		if option != nil {
			option(&s)
		}
	}
	return s
}

func (*settings) Hints() source.Hints { return source.Hints{Repeatable: true} }

// open checks the settings, and begins a run.
func (s *settings) open() (*session, error) {
	switch {
	case s.client == nil || reflect.ValueOf(s.client).IsZero():
		return nil, errors.New("the client is nil")
	case s.batchSize < 1:
		return nil, fmt.Errorf("a batch must have at least 1 row, not %d", s.batchSize)
	}
	return newSession(s.client)
}

func (s *settings) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("redis %.80q: %w", s.name, err)
}

// batches sizes the round trips of a run: first for the rows that a limit needs, and then ever larger.
type batches struct{ size, limit int }

func (s *settings) batchesFor(offer source.Offer) batches {
	if offer.Limit == 0 {
		return batches{s.batchSize, s.batchSize}
	}
	return batches{min(offer.Limit, s.batchSize-min(offer.Offset, s.batchSize)) + min(offer.Offset, s.batchSize), s.batchSize}
}

func (b *batches) next() int {
	size := b.size
	b.size += min(3*size, b.limit-size)
	return size
}
