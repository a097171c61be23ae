package winnowbeam

import (
	"reflect"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/winnow/winnow/internal/distributed"
)

func init() {
	register.Combiner2[*partial, []byte](new(mergeFn))
	beam.RegisterCoder(reflect.TypeFor[*partial](), encodePartial, decodePartial)
}

// A partial is the accumulator of mergeFn. A coder knows no query, so one that
// it decodes stays as bytes until it is used.
type partial struct {
	part    distributed.Merger
	encoded []byte
}

func encodePartial(p *partial) []byte {
	if p.part == nil {
		return p.encoded
	}
	return p.part.Bytes()
}

func decodePartial(encoded []byte) *partial { return &partial{encoded: encoded} }

// mergeFn combines the parts of one key and window, on both sides of the shuffle.
type mergeFn struct {
	Query query
	Phase int

	phase distributed.Phase
}

func (f *mergeFn) Setup() error {
	phases, err := f.Query.phases()
	if err == nil {
		f.phase = phases[f.Phase]
	}
	return err
}

func (f *mergeFn) CreateAccumulator() *partial { return new(partial) }

// AddInput changes p, as Beam allows, and never the input.
func (f *mergeFn) AddInput(p *partial, input []byte) (*partial, error) {
	if p.part == nil && len(p.encoded) == 0 {
		p.encoded = input // often the only one, and then never decoded here
		return p, nil
	}
	if err := f.open(p); err != nil {
		return nil, err
	}
	return p, p.part.Merge(input)
}

func (f *mergeFn) MergeAccumulators(p, other *partial) (*partial, error) {
	return f.AddInput(p, encodePartial(other))
}

func (f *mergeFn) ExtractOutput(p *partial) ([]byte, error) {
	if err := f.open(p); err != nil {
		return nil, err
	}
	return p.part.Rows(), nil
}

func (f *mergeFn) open(p *partial) error {
	if p.part != nil {
		return nil
	}
	encoded := p.encoded
	*p = partial{part: f.phase.NewMerger()}
	return p.part.Merge(encoded)
}
