package jsontext

// Keys is a tree of object keys whose values a scan should locate. Each node
// but the root has a slot in Offsets.Bounds. The zero Keys is an empty tree.
type Keys struct {
	parent   *Keys
	children map[string]*Keys
	bloom    uint64 // a Bloom filter of the children, which rules out most other keys without hashing them
	initials uint64
	depth    int
	slot     int
	slots    int // the size of the tree; set only at the root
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
	k.bloom |= bloomBit(key)
	k.initials |= 1 << ((key + `"`)[0] % 64)
	return child
}

// Find returns the child for key, or nil.
func (k *Keys) Find(key string) *Keys {
	if k.bloom&bloomBit(key) == 0 {
		return nil
	}
	return k.children[key]
}

func bloomBit(key string) uint64 {
	if key == "" {
		return 1
	}
	return 1 << ((uint(len(key))*11 + uint(key[0])) & 63)
}

// Initials has a bit for the byte after the opening quote of each child's key, modulo 64.
func (k *Keys) Initials() uint64 { return k.initials }

// IsLeaf reports whether k has no children.
func (k *Keys) IsLeaf() bool { return len(k.children) == 0 }

// Len returns how many keys are in the tree of which k is the root.
func (k *Keys) Len() int { return k.slots }

// Start is the index in Offsets.Bounds of the offset at which this key's value starts.
func (k *Keys) Start() int { return 2 * k.slot }

// End is the index in Offsets.Bounds of the offset at which this key's value ends.
func (k *Keys) End() int { return 2*k.slot + 1 }

// Offsets holds the field offsets that a scan found in a value, so that fields can be read without a second parse.
type Offsets struct {
	Bounds   []int // offsets of the values of Keys; 0 where a key was not seen
	Lines    int   // how many line breaks the value spans
	Repeated bool  // one of Keys was seen twice, so Bounds cannot be relied on
	Escaped  bool  // some string needs AppendUnescaped
}

// Reset clears the offsets, and sizes them for keys.
func (n *Offsets) Reset(keys *Keys) {
	if len(n.Bounds) != 2*keys.slots {
		n.Bounds = make([]int, 2*keys.slots, (2*keys.slots+7)&^7) // whole cache lines, to avoid false sharing
	}
	clear(n.Bounds)
	n.Lines, n.Repeated, n.Escaped = 0, false, false
}

// Set records an offset at an index of Bounds, and detects a duplicate key.
func (n *Offsets) Set(index, offset int) {
	if n.Bounds[index] != 0 {
		n.Repeated = true
	}
	n.Bounds[index] = offset
}
