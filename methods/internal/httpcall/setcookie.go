package httpcall

import (
	"cmp"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"browserd/browsermgr/checkpoint"
)

const (
	// maxCookieAge is the longest that browsers keep a cookie.
	maxCookieAge = 400 * 24 * time.Hour
	// maxAttributeBytes is the size past which browsers ignore an attribute.
	maxAttributeBytes = 1024
)

// These are the grammar of RFC 6265, sections 5.1.1 and 5.2.2.
var (
	dateToken = regexp.MustCompile("[^\t -/;-@\\[-`{-~]+")
	timeToken = regexp.MustCompile(`^(\d\d?):(\d\d?):(\d\d?)(?:\D|$)`)
	dayToken  = regexp.MustCompile(`^(\d\d?)(?:\D|$)`)
	yearToken = regexp.MustCompile(`^(\d{2,4})(?:\D|$)`)
	seconds   = regexp.MustCompile(`^-?\d+$`)
	months    = strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec")
)

// DefaultPath returns the path of a cookie that was set from the address without one: its folder.
func DefaultPath(from *url.URL) string {
	path := from.EscapedPath()
	return cmp.Or(path[:max(strings.LastIndexByte(path, '/'), 0)], "/")
}

func cutPair(pair string) (name, value string, found bool) {
	name, value, found = strings.Cut(pair, "=")
	return strings.Trim(name, " \t"), strings.Trim(value, " \t"), found
}

// parseSetCookie follows RFC 6265, and its revision where browsers do: a pair without "=" is the
// value of a cookie that has no name. net/http refuses many lines and dates that browsers take.
func parseSetCookie(line string, from *url.URL) (cookie checkpoint.Cookie, ok bool) {
	parts := strings.Split(line, ";")
	name, value, named := cutPair(parts[0])
	if !named {
		name, value = "", name
	}
	cookie = checkpoint.Cookie{Name: name, Value: value, Path: DefaultPath(from)}
	var domain string
	var expires, maxAge *float64
	now := float64(time.Now().Unix())
	for _, attribute := range parts[1:] {
		key, value, _ := cutPair(attribute)
		if len(value) > maxAttributeBytes {
			continue
		}
		switch strings.ToLower(key) {
		case "expires":
			if date, valid := parseCookieDate(value); valid {
				expires = new(float64(date.Unix()))
			}
		case "max-age":
			if seconds.MatchString(value) {
				age, _ := strconv.ParseFloat(value, 64) // One that is out of range is infinite.
				maxAge = new(now + age)
			}
		case "domain":
			domain = strings.ToLower(strings.TrimPrefix(value, "."))
		case "path":
			if cookie.Path = value; !strings.HasPrefix(value, "/") {
				cookie.Path = DefaultPath(from)
			}
		case "secure":
			cookie.Secure = true
		case "httponly":
			cookie.HTTPOnly = true
		case "samesite":
			cookie.SameSite = map[string]string{"lax": "Lax", "strict": "Strict", "none": "None"}[strings.ToLower(value)]
		case "partitioned":
			cookie.PartitionKey = siteOf(from)
		}
	}
	switch end := cmp.Or(maxAge, expires); {
	case end == nil:
		cookie.Expires = -1
	case *end <= now:
		cookie.Expires = 1 // It has expired by the clock of any browser.
	default:
		cookie.Expires = min(*end, now+maxCookieAge.Seconds())
	}
	cookie.Domain, ok = cookieDomain(domain, from)
	return cookie, ok && name+value != "" && (!cookie.Secure || trusted(from))
}

// cookieDomain returns the domain of a cookie with that Domain attribute, if the address may set it.
func cookieDomain(attribute string, from *url.URL) (domain string, allowed bool) {
	host := hostOf(from)
	suffix, _ := publicsuffix.PublicSuffix(attribute)
	if _, notIP := netip.ParseAddr(from.Hostname()); attribute != "" && notIP != nil && suffix != attribute && within(host, attribute) {
		return "." + attribute, true
	}
	return host, attribute == "" || attribute == host
}

// parseCookieDate takes the first time, day, month and year that it finds, in any order.
func parseCookieDate(spelled string) (date time.Time, valid bool) {
	var clock, day, year []int
	month := 0
	take := func(field *[]int, pattern *regexp.Regexp, token string) bool {
		match := pattern.FindStringSubmatch(token)
		if *field != nil || match == nil {
			return false
		}
		for _, digits := range match[1:] {
			number, _ := strconv.Atoi(digits)
			*field = append(*field, number)
		}
		return true
	}
	for _, token := range dateToken.FindAllString(strings.ToLower(spelled), -1) {
		switch named := slices.Index(months, token[:min(len(token), 3)]) + 1; {
		case take(&clock, timeToken, token), take(&day, dayToken, token):
		case month == 0 && named > 0:
			month = named
		default:
			take(&year, yearToken, token)
		}
	}
	if clock == nil || day == nil || month == 0 || year == nil {
		return date, false
	}
	if year[0] < 70 {
		year[0] += 2000
	} else if year[0] < 100 {
		year[0] += 1900
	}
	date = time.Date(year[0], time.Month(month), day[0], clock[0], clock[1], clock[2], 0, time.UTC)
	return date, year[0] > 1600 && date.Day() == day[0] && clock[0] < 24 && clock[1] < 60 && clock[2] < 60
}
