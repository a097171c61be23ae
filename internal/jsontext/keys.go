package jsontext

// Keys is a tree of object keys whose values a scan should locate. Each node
// but the root has a slot in Offsets.Bounds. The zero Keys is an empty tree.
type Keys struct {
	parent   *Keys
	children map[string]*Keys
	sieve    uint64 // rules out most other keys without hashing them
	depth    int
	slot     int
	slots    int // at the root, how many there are
}

// Add returns the child for key, which it makes if there is none.
func (k *Keys) Add(key string) *Keys {
	if child := k.Find(key); child != nil {
		return child
	}
	root := k
	for root.parent != nil {
		root = root.parent
	}
	child := &Keys{parent: k, depth: k.depth + 1, slot: root.slots}
	root.slots++
	if k.children == nil {
		k.children = map[string]*Keys{}
	}
	k.children[key] = child
	k.sieve |= sieveBit(key)
	return child
}

// Find returns the child for key, or nil.
func (k *Keys) Find(key string) *Keys {
	if k.sieve&sieveBit(key) == 0 {
		return nil
	}
	return k.children[key]
}

func sieveBit(key string) uint64 {
	if key == "" {
		return 1
	}
	return 1 << ((uint(len(key))*11 + uint(key[0])) & 63)
}

// IsLeaf reports whether k has no children.
func (k *Keys) IsLeaf() bool { return len(k.children) == 0 }

// Len returns how many keys are in the tree of which k is the root.
func (k *Keys) Len() int { return k.slots }

// Start is the index of the mark where this key's value starts.
func (k *Keys) Start() int { return 2 * k.slot }

// End is the index of the mark where this key's value ends.
func (k *Keys) End() int { return 2*k.slot + 1 }

// Offsets is what a scan learned about a value.
type Offsets struct {
	Bounds   []int // offsets of the values of Keys; 0 where a key was not seen
	Lines    int   // how many line breaks the value spans
	Repeated bool  // one of Keys was seen twice, so Bounds cannot be relied on
	Escaped  bool  // some string needs AppendUnescaped
}

// Reset readies the notes for a scan for keys.
func (n *Offsets) Reset(keys *Keys) {
	if len(n.Bounds) != 2*keys.slots {
		n.Bounds = make([]int, 2*keys.slots, (2*keys.slots+7)&^7) // whole cache lines, shared with no other core
	}
	clear(n.Bounds)
	n.Lines, n.Repeated, n.Escaped = 0, false, false
}

// Mark records an offset.
func (n *Offsets) Mark(index, offset int) {
	if n.Bounds[index] != 0 {
		n.Repeated = true
	}
	n.Bounds[index] = offset
}
