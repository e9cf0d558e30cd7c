package hostrule

import (
	"net/netip"
	"strings"
	"testing"
)

var matches = []struct {
	rule, host string
	port       int
	want       bool
}{
	{"example.com", "EXAMPLE.com.", 80, true},
	{"example.com", "ｅxample。com", 80, true},
	{"example.com", "www.example.com", 80, false},
	{"*.example.com", "a.b.example.com", 80, true},
	{"*.example.com", "example.com", 80, false},
	{"*.example.com", "badexample.com", 80, false},
	{"*.Bücher.example", "my_shop.xn--bcher-kva.example", 80, true},
	{"localhost:3000", "localhost", 3000, true},
	{"localhost:3000", "localhost", 3001, false},
	{"*:443", "example.com", 443, true},
	{"10.1.*", "10.1.2.3", 80, true},
	{"10.1.*", "10.1.example.com", 80, false},
	{"10.0.0.0/8", "::ffff:10.1.2.3", 80, true},
	{"::ffff:10.0.0.0/104", "10.1.2.3", 80, true},
	{"10.0.0.0/8", "11.0.0.1", 80, false},
	{"[::1]:80", "[0:0::1]", 80, true},
	{"127.0.0.1", "127.1", 80, true},
	{"127.0.0.1", "0X7F.0.0.1.", 80, true},
	{"127.0.0.1", "0x7f.0x.0x.1", 80, true},
	{"127.0.0.1", "0177.0.1", 80, true},
	{"127.0.0.1", "2130706433", 80, true},
	{"0.0.0.0/0", "1_0.0.0.1", 80, false},
	{"0.0.0.0/0", "256.0.0.1", 80, false},
}

func TestMatch(t *testing.T) {
	for _, c := range matches {
		list, err := Parse([]string{c.rule})
		if _, got := list.Match(c.host, c.port, netip.Addr{}); err != nil || got != c.want {
			t.Errorf("%s on %s port %d: got %v, %v", c.rule, c.host, c.port, got, err)
		}
	}
}

func TestBadRules(t *testing.T) {
	for _, rule := range []string{"", "http://example.com", "example.com/a", ".example.com", "a b", "example.com:0", "example.com:70000", "10.0.0.0/33", "\x97"} {
		if _, err := Parse([]string{rule}); err == nil {
			t.Errorf("%q was taken", rule)
		}
	}
}

// FuzzMatch holds that an address is judged the same however it is spelled, and a name with or without its final dot,
// and that a rule which is one host covers that host.
func FuzzMatch(f *testing.F) {
	for _, c := range matches {
		f.Add(c.rule, c.host, c.port)
	}
	f.Add("\x97", "\xde", 80)
	f.Fuzz(func(t *testing.T, rule, host string, port int) {
		list, err := Parse([]string{rule})
		if err != nil {
			return
		}
		if _, own := list.Match(strings.TrimSpace(rule), port, netip.Addr{}); !own && !strings.ContainsAny(Name(rule), "*/:") {
			t.Errorf("%q does not match itself", rule)
		}
		other := host + "."
		if address, ok := Address(host); ok {
			other = address.String()
		}
		_, got := list.Match(host, port, netip.Addr{})
		if _, want := list.Match(other, port, netip.Addr{}); got != want {
			t.Errorf("%q matches %q: %v, but %q: %v", rule, host, got, other, want)
		}
	})
}
