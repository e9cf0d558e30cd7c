package httpcall

import (
	"net/url"
	"testing"
)

func TestWhereACookieGoes(t *testing.T) {
	for _, c := range []struct {
		from, line, to string
		sent           bool
	}{
		{"https://shop.example.com/a/b", "n=1", "https://shop.example.com/a/c", true},
		{"https://shop.example.com/a/b", "n=1", "https://shop.example.com/ab", false},
		{"https://example.com/", "n=1", "https://shop.example.com/", false},
		{"https://shop.example.com/", "n=1; Domain=example.com", "https://api.example.com/", true},
		{"https://shop.example.com/", "n=1; Domain=example.com", "https://badexample.com/", false},
		{"https://shop.example.com/", "n=1; Domain=example.org", "https://example.org/", false},
		{"https://example.co.uk/", "n=1; Domain=co.uk", "https://other.co.uk/", false},
		{"https://example.com/", "n=1; Secure", "http://example.com/", false},
		{"http://example.com/", "n=1; Secure", "https://example.com/", false},
		{"http://[::1]:81/", `n={"a":"é"}; Secure`, "http://[::1]:82/x", true},
	} {
		from, _ := url.Parse(c.from)
		to, _ := url.Parse(c.to)
		if cookie, ok := parseSetCookie(c.line, from); (ok && Applies(cookie, to)) != c.sent {
			t.Errorf("%q from %s to %s: want sent to be %v", c.line, c.from, c.to, c.sent)
		}
	}
}
