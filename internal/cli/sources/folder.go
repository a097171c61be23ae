package sources

import "github.com/winnow/winnow/internal/folder"

// expand puts the files of each folder in its place.
func (s *Set) expand() error {
	var inputs []*member
	for _, in := range s.inputs {
		if in.name == Stdin || in.web != nil {
			inputs = append(inputs, in)
			continue
		}
		names, err := folder.Expand(in.name)
		if err != nil && !s.options.IsFollowed {
			return err
		}
		if err != nil {
			inputs = append(inputs, in)
		}
		for _, name := range names {
			inputs = append(inputs, &member{name: name})
		}
	}
	s.inputs = inputs
	return nil
}

func (s *Set) names() (names []string) {
	for _, in := range s.inputs {
		names = append(names, in.name)
	}
	return names
}
