package winnowbeam

import (
	"context"
	"fmt"
	"math"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/window"
	fnpb "github.com/apache/beam/sdks/v2/go/pkg/beam/model/fnexecution_v1"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/util/grpcx"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
)

// sentBytes counts the elements that workers send to the runner, as they are on the wire.
var sentBytes atomic.Int64

type countedStream struct{ grpc.ClientStream }

func (s countedStream) SendMsg(message any) error {
	if elements, ok := message.(*fnpb.Elements); ok {
		for _, data := range elements.GetData() {
			sentBytes.Add(int64(len(data.GetData())))
		}
	}
	return s.ClientStream.SendMsg(message)
}

func init() {
	count := func(ctx context.Context, desc *grpc.StreamDesc, to *grpc.ClientConn, method string, open grpc.Streamer, options ...grpc.CallOption) (grpc.ClientStream, error) {
		stream, err := open(ctx, desc, to, method, options...)
		return countedStream{stream}, err
	}
	grpcx.Dial = func(_ context.Context, endpoint string, _ time.Duration) (*grpc.ClientConn, error) {
		return grpc.NewClient("passthrough:///"+endpoint, grpc.WithTransportCredentials(insecure.NewCredentials()),
			grpc.WithStreamInterceptor(count), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	}
}

// shuffled runs a job, and returns how many bytes left its workers.
func (j job) shuffled() int {
	before := sentBytes.Load()
	require.NoError(j, j.run())
	return int(sentBytes.Load() - before)
}

// Each of these takes another way to the shuffle.
var windowings = map[string]*window.Fn{
	"global":  window.NewGlobalWindows(),
	"fixed":   window.NewFixedWindows(time.Hour),
	"sliding": window.NewSlidingWindows(time.Hour, time.Hour),
}

func TestTheShuffleFollowsGroupsAndNotRows(t *testing.T) {
	for name, windows := range windowings {
		shuffled := func(query string, rows, groups int) int {
			texts := make([]string, rows)
			for i := range texts {
				texts[i] = fmt.Sprintf(`{"k":%d,"n":%d.5}`, 1000+i%groups, 100_000+i)
			}
			j := newJob(t)
			j.apply(parse(t, query), beam.WindowInto(j.Scope, windows, j.lines(texts...)))
			return j.shuffled()
		}
		const groupBy, top = `stats count(), sum(n), avg(n), max(n) by k`, `sort n desc | limit 5`
		few := shuffled(groupBy, 100, 10)
		assert.InEpsilon(t, few, shuffled(groupBy, 10_000, 10), 0.05, name)
		assert.InEpsilon(t, 10*few, shuffled(groupBy, 10_000, 100), 0.05, name)
		// The empty part of a batch may cross by itself, or merged with the other.
		assert.InDelta(t, shuffled(top, 100, 10), shuffled(top, 10_000, 10), 16, name)
	}
}
