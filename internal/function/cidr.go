package function

import (
	"fmt"
	"net/netip"
	"slices"
	"sort"
	"strings"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

func bindCIDR(f *Function, args []Argument) error {
	var blocks []netip.Prefix
	for _, arg := range args[1:] {
		list := arg.Constant
		if list.Kind() != semantics.KindArray {
			list = semantics.List([]semantics.Value{list})
		}
		for v := range list.Elements {
			block, ok := parseBlock(v.Str())
			if !ok {
				return fmt.Errorf(`%s is neither an IP address nor a block such as "10.0.0.0/8"`, v.Describe())
			}
			blocks = append(blocks, block)
		}
	}
	blocks = outermost(blocks)
	f.Apply = func(v semantics.Value, _ *arena.Arena) semantics.Value { return inBlocks(v, blocks) }
	return nil
}

// parseBlock reads a block, or an address as the block of itself alone.
func parseBlock(s string) (netip.Prefix, bool) {
	if !strings.Contains(s, "/") {
		address, err := netip.ParseAddr(s)
		address, hasZone := address.Unmap(), address.Zone() != ""
		return netip.PrefixFrom(address, address.BitLen()), err == nil && !hasZone
	}
	block, err := netip.ParsePrefix(s)
	block = block.Masked()
	if block.Addr().Is4In6() {
		const mappingBits = 128 - 32
		block = netip.PrefixFrom(block.Addr().Unmap(), block.Bits()-mappingBits)
	}
	return block, err == nil
}

// outermost sorts blocks, and drops those that lie inside another. Those that are left do not overlap.
func outermost(blocks []netip.Prefix) []netip.Prefix {
	slices.SortFunc(blocks, netip.Prefix.Compare)
	kept := blocks[:0]
	for _, block := range blocks {
		if len(kept) == 0 || !kept[len(kept)-1].Overlaps(block) {
			kept = append(kept, block)
		}
	}
	return kept
}

// inBlocks tests an address against what outermost has returned.
func inBlocks(v semantics.Value, blocks []netip.Prefix) semantics.Value {
	if isBlank(v) {
		return semantics.Bool(false)
	}
	if v.Kind() != semantics.KindString {
		return Strings.refuse("cidr", v)
	}
	address, err := parseAddress(v.Str())
	if err != nil {
		return semantics.Faulty(&semantics.Fault{Err: fmt.Errorf("%s is not an IP address", v.Describe())})
	}
	address = address.WithZone("").Unmap()
	after := sort.Search(len(blocks), func(i int) bool { return address.Less(blocks[i].Addr()) })
	return semantics.Bool(after > 0 && blocks[after-1].Contains(address))
}

// parseAddress reads an address that may have a port. It goes by the shape, since a failed attempt would allocate.
func parseAddress(s string) (netip.Addr, error) {
	colons := strings.Count(s, ":")
	switch {
	case s[0] == '[' && s[len(s)-1] == ']' && colons > 1:
		return netip.ParseAddr(s[1 : len(s)-1])
	case s[0] == '[' || colons == 1:
		withPort, err := netip.ParseAddrPort(s)
		return withPort.Addr(), err
	}
	return netip.ParseAddr(s)
}
