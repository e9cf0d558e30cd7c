// Package hostrule matches hosts against the globs, addresses and CIDRs that settings list.
package hostrule

import (
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"browserd/internal/text"
)

var globPattern = regexp.MustCompile(`^[a-z0-9*_][a-z0-9*._-]*$`)

// Rule is a glob of names, or a range of addresses, on one port or on all.
type Rule struct {
	spelled string
	glob    string
	prefix  netip.Prefix
	port    int
}

// List is any number of rules.
type List []Rule

// Parse reads rules such as example.com, *.example.com, localhost:3000, 10.1.2.3 and 10.0.0.0/8.
func Parse(entries []string) (List, error) {
	list := make(List, len(entries))
	for i, entry := range entries {
		var ok bool
		if list[i], ok = parse(strings.TrimSpace(entry)); !ok {
			return nil, fmt.Errorf("%q is not a host such as example.com, *.example.com or localhost:3000, an address, or a CIDR such as 10.0.0.0/8", entry)
		}
	}
	return list, nil
}

func parse(entry string) (rule Rule, ok bool) {
	rule.spelled = entry
	if prefix, err := netip.ParsePrefix(entry); err == nil {
		if prefix.Addr().Is4In6() && prefix.Bits() >= 96 {
			prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-96)
		}
		rule.prefix = prefix.Masked()
		return rule, true
	}
	if host, port, err := net.SplitHostPort(entry); err == nil {
		if rule.port, err = strconv.Atoi(port); err != nil || rule.port < 1 || rule.port > 65535 {
			return rule, false
		}
		entry = host
	}
	if address, isAddress := Address(entry); isAddress {
		rule.prefix = netip.PrefixFrom(address, address.BitLen())
		return rule, true
	}
	rule.glob = Name(entry)
	return rule, globPattern.MatchString(rule.glob)
}

// Name returns a host name in the one form that rules are matched in.
func Name(host string) string {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if ascii, err := idna.ToASCII(host); err == nil {
		return ascii
	}
	return host
}

// Address reads a host that is an IP address. An IPv4 address inside an IPv6 one counts as itself.
func Address(host string) (netip.Addr, bool) {
	address, err := netip.ParseAddr(strings.TrimSuffix(strings.TrimPrefix(host, "["), "]"))
	return address.Unmap().WithZone(""), err == nil
}

func (r Rule) String() string { return r.spelled }

// Match returns the first rule for a host, which is a name or an address, on a port.
// address is where the host leads, if that is known.
func (l List) Match(host string, port int, address netip.Addr) (Rule, bool) {
	name := Name(host)
	if literal, ok := Address(host); ok {
		address, name = literal, literal.String()
	}
	for _, rule := range l {
		if (rule.port == 0 || rule.port == port) && (rule.prefix.Contains(address) || rule.glob != "" && text.Wildcard(rule.glob, name)) {
			return rule, true
		}
	}
	return Rule{}, false
}

// HasRanges reports whether any rule needs an address to be decided.
func (l List) HasRanges() bool {
	for _, rule := range l {
		if rule.glob == "" {
			return true
		}
	}
	return false
}
