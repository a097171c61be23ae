package follow

// A fileID tells a file from all others, whatever its name. It may be used again once the file is deleted and closed.
type fileID struct{ device, number uint64 }

// A state is what the system says of a file.
type state struct {
	id        fileID
	size      int64
	modified  int64 // in nanoseconds, by the clock of the file's disk
	isRegular bool
	isDeleted bool
}

// differs reports whether the file was written between two states.
func (s state) differs(other state) bool { return s.size != other.size || s.modified != other.modified }
