package act

import (
	"net/http"
	"regexp"
	"strings"

	"browserd/browsermgr/capture"
)

const (
	// maxBackground bounds the kinds of request that a page is known to make by itself.
	maxBackground = 200
	// repeatsOfPolling is how often a page must make a request by itself for it to count as polling.
	repeatsOfPolling = 2
	// repeatsOfRoute is the same for requests that differ in more than their numbers, as a search's do too.
	repeatsOfRoute = 6
	// repeatsOfPost allows for an API with one address, such as GraphQL, whose requests differ in their bodies.
	repeatsOfPost = 10
)

var (
	numbers     = regexp.MustCompile(`\d+`)
	counters    = regexp.MustCompile(`\d{4,}`)
	cacheBuster = regexp.MustCompile(`\d{10,}`)
)

// background is what a page is known to request by itself.
type background struct {
	// seen counts, by pattern and by route, the requests that were made while no action was running.
	seen map[string]int
	// open holds the patterns of those in flight when the action began. A long poll is made again
	// as soon as it is answered.
	open map[string]bool
}

// learn takes the requests of the tab's document. Those after idleFrom were made since the last action ended.
func (b *background) learn(exchanges []capture.Exchange, tab string, idleFrom int) {
	if b.seen == nil || len(b.seen) > maxBackground {
		b.seen = map[string]int{}
	}
	b.open = map[string]bool{}
	for _, exchange := range exchanges {
		if exchange.Tab != tab || exchange.Type != "fetch" && exchange.Type != "xhr" && exchange.Type != "script" {
			continue
		}
		if exchange.Ended.IsZero() {
			b.open[patternOf(exchange)] = true
		}
		if exchange.Seq > idleFrom {
			b.seen[patternOf(exchange)]++
			b.seen[routeOf(exchange)]++
		}
	}
}

func (b *background) polls(exchange capture.Exchange) bool {
	if len(b.seen)+len(b.open) == 0 {
		return false
	}
	pattern := patternOf(exchange)
	return b.open[pattern] || b.seen[pattern] >= repeatsOfPolling ||
		b.seen[routeOf(exchange)] >= repeatsOfRoute && b.seen[pattern] == 0 && b.varies(exchange)
}

// varies reports whether the route's own requests are mostly unlike each other, as with a random token in each.
func (b *background) varies(exchange capture.Exchange) bool {
	route := routeOf(exchange)
	for pattern, count := range b.seen {
		if count >= repeatsOfRoute/2 && strings.HasPrefix(pattern, route+"?") {
			return false
		}
	}
	return true
}

// routeOf is a request without its query.
func routeOf(exchange capture.Exchange) string {
	return exchange.Method + " " + counters.ReplaceAllString(WithoutQuery(exchange.URL), "")
}

// patternOf is what the repeats of a poll have in common.
func patternOf(exchange capture.Exchange) string {
	_, query, _ := strings.Cut(exchange.URL, "?")
	return routeOf(exchange) + "?" + numbers.ReplaceAllString(query, "")
}

// awaitedRepeats is how often an action waits for the same request.
func awaitedRepeats(exchange capture.Exchange) int {
	if exchange.Method == http.MethodPost {
		return repeatsOfPost
	}
	return repeatsOfPolling
}

// sameRequest is an address without the time or the random number that keeps it out of caches.
func sameRequest(exchange capture.Exchange) string {
	_, query, _ := strings.Cut(exchange.URL, "?")
	return WithoutQuery(exchange.URL) + "?" + cacheBuster.ReplaceAllString(query, "")
}
