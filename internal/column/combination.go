package column

// Combinations numbers each way to take a value from each of some columns.
type Combinations struct {
	Len     int
	columns []*Column
}

// Combine reports false unless every row has one combination, and many share theirs. A column may be nil.
func Combine(columns []*Column) (Combinations, bool) {
	n := 1
	for _, c := range columns {
		if c == nil || !c.IsScalar() || len(c.Values) > len(c.Codes)/2/n {
			return Combinations{}, false
		}
		n *= max(len(c.Values), 1)
	}
	return Combinations{n, columns}, true
}

// Of returns the number of a row's combination.
func (cs *Combinations) Of(row int) (number int) {
	for _, c := range cs.columns {
		number = number*len(c.Values) + int(c.Codes[row])
	}
	return number
}
