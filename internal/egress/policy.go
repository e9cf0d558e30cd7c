// Package egress makes every connection that pages and http.request need, and
// so is the one place where the network policy and proxies apply.
package egress

import (
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"browserd/internal/fault"
	"browserd/internal/hostrule"
	"browserd/internal/text"
)

var (
	// metadataRanges are the clouds' metadata services that are not link-local.
	metadataRanges = prefixes("fd00:ec2::/32", "fd20:ce::254/128", "100.100.100.200/32", "192.0.0.192/32", "168.63.129.16/32")
	metadataNames  = []string{"metadata.google.internal", "metadata.goog"}
	// sharedRanges are not public, beside what netip calls private or loopback.
	sharedRanges = prefixes("0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4", "fec0::/10", "64:ff9b:1::/48")
	nat64        = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour    = netip.MustParsePrefix("2002::/16")
)

func prefixes(ranges ...string) []netip.Prefix {
	parsed := make([]netip.Prefix, len(ranges))
	for i, cidr := range ranges {
		parsed[i] = netip.MustParsePrefix(cidr)
	}
	return parsed
}

func among(ranges []netip.Prefix, address netip.Addr) bool {
	return slices.ContainsFunc(ranges, func(prefix netip.Prefix) bool { return prefix.Contains(address) })
}

// Policy decides where connections may go. Every rule must let a connection pass. It is safe for concurrent use.
type Policy struct {
	// Allow is empty to allow all.
	Allow, Deny hostrule.List
	DenyPrivate bool
	// Resolver looks names up. It is nil for the system's.
	Resolver *net.Resolver

	ownPorts sync.Map
	refusals atomic.Int64
}

// Protect keeps pages from a port that the service itself listens on, until release is called.
func (p *Policy) Protect(port int) (release func()) {
	holder := new(int) // The port may have a new listener by the time that the old one lets go.
	p.ownPorts.Store(port, holder)
	return func() { p.ownPorts.CompareAndDelete(port, holder) }
}

// Refusals counts the connections and navigations refused so far.
func (p *Policy) Refusals() int64 { return p.refusals.Load() }

// CheckURL refuses what can be refused without looking the host up.
func (p *Policy) CheckURL(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" {
		return nil // Whatever the browser makes of it is judged when it connects.
	}
	return p.Check(parsed.Hostname(), PortOf(parsed), netip.Addr{})
}

// PortOf returns the port that a URL leads to, or 0 if there can be no such port.
func PortOf(address *url.URL) int {
	if address.Port() != "" {
		port, err := strconv.ParseUint(address.Port(), 10, 16)
		if err != nil {
			return 0
		}
		return int(port)
	}
	if address.Scheme == "https" || address.Scheme == "wss" {
		return 443
	}
	return 80
}

// Check judges a connection to host, at address if that is valid. Without an address it refuses only what no address could save.
func (p *Policy) Check(host string, port int, address netip.Addr) error {
	return p.refuse(host, port, p.brokenRule(host, port, address))
}

func (p *Policy) refuse(host string, port int, rule string) error {
	if rule == "" {
		return nil
	}
	p.refusals.Add(1)
	hint := "The operator decides this, in the network settings."
	if !strings.HasPrefix(rule, "network.") {
		hint = "No setting allows this."
	}
	return fault.New(fault.Forbidden, "%s is refused by %s", net.JoinHostPort(text.Clip(host, 100), strconv.Itoa(port)), rule).WithHint("%s", hint).With("rule", rule)
}

const notAllowed = "network.allow_hosts, which does not list it"

// brokenRule is the decision itself. It makes no connection and no look-up.
func (p *Policy) brokenRule(host string, port int, address netip.Addr) string {
	if literal, ok := hostrule.Address(host); ok {
		address = literal
	}
	address = address.Unmap().WithZone("")
	for _, reached := range []netip.Addr{address, embedded(address)} {
		if rule := p.brokenAt(host, port, reached); rule != "" {
			return rule
		}
	}
	if _, listed := p.Allow.Match(host, port, address); len(p.Allow) > 0 && !listed && (address.IsValid() || !p.Allow.HasRanges(port)) {
		return notAllowed
	}
	return ""
}

// needsAddress reports whether the operator's rules, or the one for the service's own ports, may
// turn on the address of a name.
func (p *Policy) needsAddress(port int) bool {
	_, own := p.ownPorts.Load(port)
	return own || p.DenyPrivate || p.Allow.HasRanges(port) || p.Deny.HasRanges(port) || p.Deny.HasAddressGlobs(port)
}

func (p *Policy) brokenAt(host string, port int, address netip.Addr) string {
	name := hostrule.Name(host)
	if address.IsLinkLocalUnicast() || address.IsLinkLocalMulticast() || among(metadataRanges, address) || slices.Contains(metadataNames, name) {
		return "the fixed rule against link-local and cloud metadata addresses"
	}
	if _, own := p.ownPorts.Load(port); own && (isLocalName(name) || isThisMachine(address)) {
		return "the fixed rule against the service's own ports"
	}
	for _, spelling := range []string{host, address.String()} {
		if rule, denied := p.Deny.Match(spelling, port, address); denied && (spelling == host || address.IsValid()) {
			return "network.deny_hosts: " + rule.String()
		}
	}
	if p.DenyPrivate && (isLocalName(name) || isPrivate(address)) {
		return "network.allow_private, which is false"
	}
	return ""
}

// embedded returns the address that a connection really ends at: the IPv4 one
// behind a translating IPv6 one, or loopback for the unspecified address.
func embedded(address netip.Addr) netip.Addr {
	raw := address.As16()
	switch {
	case nat64.Contains(address):
		return netip.AddrFrom4([4]byte(raw[12:]))
	case sixToFour.Contains(address):
		return netip.AddrFrom4([4]byte(raw[2:6]))
	case address == netip.IPv4Unspecified():
		return loopbacks[0]
	case address == netip.IPv6Unspecified():
		return loopbacks[1]
	}
	return address
}

var loopbacks = []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}

// isLocalName tells the names that browsers take for loopback without asking anyone.
func isLocalName(name string) bool {
	return name == "localhost" || strings.HasSuffix(name, ".localhost")
}

func isPrivate(address netip.Addr) bool {
	return address.IsLoopback() || address.IsPrivate() || address.IsUnspecified() || address.IsMulticast() || among(sharedRanges, address)
}

func isThisMachine(address netip.Addr) bool {
	if !address.IsValid() || address.IsLoopback() {
		return address.IsValid()
	}
	interfaces, _ := net.InterfaceAddrs()
	return slices.ContainsFunc(interfaces, func(own net.Addr) bool {
		prefix, err := netip.ParsePrefix(own.String())
		return err == nil && prefix.Addr().Unmap() == address
	})
}
