package httpcall

import (
	"cmp"
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"browserd/browsermgr"
	"browserd/browsermgr/checkpoint"
)

func hostOf(address *url.URL) string {
	host := strings.ToLower(address.Hostname())
	if strings.Contains(host, ":") {
		return "[" + host + "]"
	}
	return host
}

// trusted reports whether browsers send Secure cookies to the address.
func trusted(address *url.URL) bool {
	ip, _ := netip.ParseAddr(address.Hostname())
	return address.Scheme == "https" || ip.IsLoopback() || within(hostOf(address), "localhost")
}

func within(host, domain string) bool { return host == domain || strings.HasSuffix(host, "."+domain) }

// Applies reports whether a cookie goes to an address, by RFC 6265.
func Applies(cookie checkpoint.Cookie, address *url.URL) bool {
	domain, shared := strings.CutPrefix(cookie.Domain, ".")
	rest, under := strings.CutPrefix(cmp.Or(address.EscapedPath(), "/"), cookie.Path)
	return (hostOf(address) == domain || shared && within(hostOf(address), domain)) &&
		under && (rest == "" || rest[0] == '/' || strings.HasSuffix(cookie.Path, "/")) &&
		(!cookie.Secure || trusted(address))
}

// siteOf returns the key of the cookie partition that a page at the address uses.
func siteOf(address *url.URL) string {
	site, err := publicsuffix.EffectiveTLDPlusOne(hostOf(address))
	if _, notIP := netip.ParseAddr(address.Hostname()); err != nil || notIP == nil {
		site = hostOf(address)
	}
	return address.Scheme + "://" + site
}

// cookieHeader picks the cookies that a top-level page at the address would be sent.
func cookieHeader(cookies []checkpoint.Cookie, address *url.URL) string {
	slices.SortStableFunc(cookies, func(a, b checkpoint.Cookie) int { return len(b.Path) - len(a.Path) })
	var pairs []string
	for _, cookie := range cookies {
		if Applies(cookie, address) && (cookie.PartitionKey == "" || cookie.PartitionKey == siteOf(address) && !cookie.CrossSiteAncestor) {
			pairs = append(pairs, strings.TrimPrefix(cookie.Name+"="+cookie.Value, "="))
		}
	}
	return strings.Join(pairs, "; ")
}

// keepCookies stores what a response sets, and passes over what a browser would.
func keepCookies(ctx context.Context, c *browsermgr.Context, response *http.Response, address *url.URL) error {
	for _, line := range response.Header.Values("Set-Cookie") {
		if cookie, ok := parseSetCookie(line, address); ok {
			if err := c.SetCookies(ctx, cookie); err != nil && !browsermgr.IsDriverError(err) {
				return err
			}
		}
	}
	return nil
}
