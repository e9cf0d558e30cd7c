// Package hostrule matches hosts against the globs, addresses and CIDRs that settings list.
package hostrule

import (
	"encoding/binary"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"browserd/internal/text"
)

var (
	globPattern = regexp.MustCompile(`^[a-z0-9*_][a-z0-9*._-]*$`)
	// addressGlob is a glob such as 10.1.*, which must not match the name 10.1.example.com.
	addressGlob = regexp.MustCompile(`^[0-9][0-9.]*\*[0-9*.]*$`)
	number      = regexp.MustCompile(`^(0x[0-9a-f]+|[0-9]+)$`)
	// names folds case and width as browsers do, and lets * and _ pass.
	names = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.ValidateLabels(false), idna.CheckHyphens(false))
)

// Rule is a glob of names, or a range of addresses, on one port or on all.
type Rule struct {
	spelled string
	glob    string
	prefix  netip.Prefix
	port    int
	// addressesOnly is set for an addressGlob.
	addressesOnly bool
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
	rule.addressesOnly = addressGlob.MatchString(rule.glob)
	return rule, globPattern.MatchString(rule.glob)
}

// Name returns a host name in the one form that rules are matched in.
func Name(host string) string {
	// idna makes a valid name of some broken bytes, but refuses the replacement character.
	if ascii, err := names.ToASCII(strings.ToValidUTF8(host, "\ufffd")); err == nil {
		host = ascii
	}
	return strings.TrimRight(strings.ToLower(host), ".")
}

// Address reads a host that is an IP address, however it is spelled. An IPv4 address inside an IPv6 one counts as itself.
func Address(host string) (netip.Addr, bool) {
	if address, err := netip.ParseAddr(strings.TrimSuffix(strings.TrimPrefix(host, "["), "]")); err == nil {
		return address.Unmap().WithZone(""), true
	}
	return looseIPv4(Name(host))
}

// looseIPv4 reads the forms that browsers and many proxies take for an address: 127.1, 0x7f.0.0.1, 0177.0.0.1, 2130706433.
func looseIPv4(name string) (netip.Addr, bool) {
	parts := strings.Split(name, ".")
	if len(parts) > 4 {
		return netip.Addr{}, false
	}
	var whole uint64
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 32 - 8*i // The last number fills what is left.
		}
		if part == "0x" { // Browsers read it as 0.
			part = "0"
		}
		value, err := strconv.ParseUint(part, 0, bits)
		if err != nil || !number.MatchString(part) {
			return netip.Addr{}, false
		}
		whole = whole<<bits | value
	}
	return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint64(nil, whole)[4:])), true
}

func (r Rule) String() string { return r.spelled }

// Match returns the first rule for a host, which is a name or an address, on a port.
// address is where the host leads, if that is known.
func (l List) Match(host string, port int, address netip.Addr) (Rule, bool) {
	name := Name(host)
	literal, isLiteral := Address(host)
	if isLiteral {
		address, name = literal, literal.String()
	}
	for _, rule := range l {
		byName := rule.glob != "" && (isLiteral || !rule.addressesOnly) && text.Wildcard(rule.glob, name)
		if (rule.port == 0 || rule.port == port) && (byName || rule.prefix.Contains(address)) {
			return rule, true
		}
	}
	return Rule{}, false
}

// HasRanges reports whether any rule for that port needs an address to be decided.
func (l List) HasRanges(port int) bool {
	return slices.ContainsFunc(l, func(rule Rule) bool { return rule.glob == "" && (rule.port == 0 || rule.port == port) })
}

// HasAddressGlobs reports whether any rule for that port is a glob such as 10.1.*.
func (l List) HasAddressGlobs(port int) bool {
	return slices.ContainsFunc(l, func(rule Rule) bool { return rule.addressesOnly && (rule.port == 0 || rule.port == port) })
}
