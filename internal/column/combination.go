package column

// Combinations gives each tuple of values from some columns a dense number, so that grouping needs no hashing.
type Combinations struct {
	Len     int
	columns []*Column
}

// Combine reports false if a column is nil or multi-valued, or if there are over half as many tuples as rows.
func Combine(columns []*Column) (Combinations, bool) {
	n := 1
	for _, c := range columns {
		if c == nil || !c.IsScalar() || len(c.Values) > c.Cells()/2/n {
			return Combinations{}, false
		}
		n *= max(len(c.Values), 1)
	}
	return Combinations{n, columns}, true
}

// Of returns the number of a row's combination.
func (cs *Combinations) Of(row int) (number int) {
	for _, c := range cs.columns {
		number = number*len(c.Values) + int(c.codes.At(row))
	}
	return number
}
