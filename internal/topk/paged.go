package topk

const pageSize = 1024

// A paged is a list that grows without moving what it holds.
type paged[T any] struct {
	pages [][]T
	len   int
}

func (p *paged[T]) at(i int) *T { return &p.pages[uint(i)/pageSize][uint(i)%pageSize] }

func (p *paged[T]) add(v T) {
	page := p.len / pageSize
	if page == len(p.pages) {
		p.pages = append(p.pages, make([]T, 0, min(p.len+32, pageSize))) // the first starts small
	}
	p.pages[page] = append(p.pages[page][:p.len%pageSize], v)
	p.len++
}
