package plan

// Properties is how a step treats its rows. The checker, the optimiser, Beam and
// the command decide by these, and so need not know the kinds of step.
type Properties struct {
	Flow        Flow
	Ordering    Ordering
	Cardinality Cardinality
	Output      Output
}

// properties takes all four, so that a step which leaves one out does not compile.
func properties(flow Flow, ordering Ordering, cardinality Cardinality, output Output) Properties {
	return Properties{flow, ordering, cardinality, output}
}

// Flow says when a step passes a row on.
type Flow uint8

// The kinds of Flow.
const (
	Stateless Flow = iota + 1 // at once, whatever other rows there are
	Streaming                 // at once, depending on the rows before it
	Blocking                  // only when its input has ended
)

// Ordering says what the order of rows is to a step.
type Ordering uint8

// The kinds of Ordering.
const (
	IgnoresOrder Ordering = iota + 1 // another order of its input changes at most the order of its output
	SetsOrder                        // it sorts the rows, and keeps ties as they came
	KeepsFirst                       // the order only decides which of the rows with equal keys it keeps
	NeedsOrder                       // the order decides what it gives
)

// Cardinality says how a step changes the number of rows.
type Cardinality uint8

// The kinds of Cardinality.
const (
	KeepsRows  Cardinality = iota + 1 // each row that is not bad gives one
	DropsRows                         // a row gives one or none
	AddsRows                          // a row gives any number
	LimitsRows                        // it ends its input after some rows
	MergesRows                        // many rows give one, which has no marks and no place in the input
)

// Output says which fields a step passes on.
type Output uint8

// The kinds of Output.
const (
	SameFields    Output = iota + 1
	AddsScore            // the same, and $score
	AddsTags             // the same, and $tags
	ChangesFields        // the same, apart from those that its inputs write or remove
	NewFields            // only a column for each of its inputs
)

// An Input is an expression in a step, and what the step does with it.
type Input struct {
	Role Role
	Expr Expr
	Name string // that "as" gives a column, or the tag of a rule
}

// A Role is what a step does with an expression.
type Role uint8

// The roles.
const (
	Filter     Role = iota + 1 // a condition that rows must meet
	TagRule                    // a condition that gives a tag
	Compared                   // its whole value tells rows apart
	SortKey                    // its items give an order
	Searched                   // its strings are scored
	Selected                   // its whole value is a column
	GroupKey                   // each of its items picks a group, and is a column
	Aggregated                 // it is an expression over aggregates, and a column
	Constant                   // a Literal, which counts towards the length of the query
	Assigned                   // its whole value goes to the Target
	Spread                     // each of its items goes to the Target of a row of its own
	Opened                     // a path, each of whose items takes the place of its arrays in a row of its own
	LookedUp                   // its value picks the row of the Table that goes to the Target
	TableKey                   // a path in the rows of the Table, which comes next
	Table                      // a Param
	Target                     // a path that is written, and not read
	Kept                       // a path that stays, while all but such paths are removed
	Dropped                    // a path that is removed
	Exposed                    // as Kept, and later steps may read no other
)
