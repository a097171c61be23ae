//go:build !unix

package follow

func openFileLimit() int { return maxOpen }
