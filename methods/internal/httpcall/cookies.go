package httpcall

import (
	"cmp"
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"browserd/browsermgr"
	"browserd/browsermgr/checkpoint"
)

// maxCookieAge is the longest that browsers keep a cookie.
const maxCookieAge = 400 * 24 * time.Hour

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

func cookieHeader(cookies []checkpoint.Cookie, address *url.URL) string {
	slices.SortStableFunc(cookies, func(a, b checkpoint.Cookie) int { return len(b.Path) - len(a.Path) })
	var pairs []string
	for _, cookie := range cookies {
		if Applies(cookie, address) && (cookie.PartitionKey == "" || cookie.PartitionKey == siteOf(address)) {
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

func parseSetCookie(line string, from *url.URL) (cookie checkpoint.Cookie, ok bool) {
	// net/http refuses names and values that browsers take, so it is given only the attributes.
	pair, attributes, _ := strings.Cut(line, ";")
	name, value, named := strings.Cut(pair, "=")
	parsed, err := http.ParseSetCookie("name=value;" + attributes)
	if !named || err != nil || parsed.Secure && !trusted(from) {
		return cookie, false
	}
	cookie = checkpoint.Cookie{
		Name: strings.TrimSpace(name), Value: strings.TrimSpace(value), Domain: hostOf(from), Path: parsed.Path, Expires: -1,
		HTTPOnly: parsed.HttpOnly, Secure: parsed.Secure,
		SameSite: map[http.SameSite]string{http.SameSiteLaxMode: "Lax", http.SameSiteStrictMode: "Strict",
			http.SameSiteNoneMode: "None"}[parsed.SameSite],
	}
	if domain := strings.ToLower(strings.TrimPrefix(parsed.Domain, ".")); domain != "" {
		suffix, _ := publicsuffix.PublicSuffix(domain)
		if _, notIP := netip.ParseAddr(from.Hostname()); notIP != nil && suffix != domain && within(cookie.Domain, domain) {
			cookie.Domain = "." + domain
		} else if domain != cookie.Domain {
			return cookie, false
		}
	}
	if path := from.EscapedPath(); !strings.HasPrefix(cookie.Path, "/") {
		cookie.Path = cmp.Or(path[:max(strings.LastIndexByte(path, '/'), 0)], "/")
	}
	if parsed.Partitioned {
		cookie.PartitionKey = siteOf(from)
	}
	now := time.Now().Unix()
	latest := now + int64(maxCookieAge.Seconds())
	switch {
	case parsed.MaxAge != 0:
		cookie.Expires = float64(now + min(int64(parsed.MaxAge), latest-now))
	case !parsed.Expires.IsZero():
		cookie.Expires = float64(min(max(parsed.Expires.Unix(), 1), latest))
	}
	return cookie, true
}
