// Package gateway measures what the network policy costs.
package gateway

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserd/internal/egress"
	"browserd/internal/hostrule"
	"browserd/internal/testkit"
	"browserd/internal/testkit/bare"
)

const requests = 100

func TestMain(m *testing.M) {
	testkit.Main(m, testkit.Config("network.deny_hosts", []string{"denied.localhost"}), testkit.Config("rate_limit", 0))
}

func milliseconds(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds() * 1000
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// BenchmarkPageLoad loads a page of 100 uncached scripts in two contexts of one browser by turns, one of them through a gateway.
func BenchmarkPageLoad(b *testing.B) {
	var served atomic.Int64
	var page strings.Builder
	for i := range requests {
		fmt.Fprintf(&page, "<script async src=%d></script>", i)
	}
	site := testkit.Site(b, map[string]any{"/{connection}/{$}": page.String(), "/{connection}/{script}": func(w http.ResponseWriter, r *http.Request) {
		served.Add(1)
		w.Header().Set("Connection", r.PathValue("connection"))
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, "//", strings.Repeat("x", 2046))
	}})
	deny, _ := hostrule.Parse([]string{"*.denied.example", "10.0.0.0/8"})
	gateway, err := egress.Route{Policy: &egress.Policy{Deny: deny}}.Listen()
	if err != nil {
		b.Fatal(err)
	}
	defer gateway.Close()
	browser := bare.Browser(b)
	loader := func(proxy *playwright.Proxy) func(string) float64 {
		tab, err := browser.NewPage(playwright.BrowserNewPageOptions{Proxy: proxy})
		if err != nil {
			b.Fatal(err)
		}
		return func(connection string) float64 {
			served.Store(0)
			took := milliseconds(func() { _, err = tab.Goto(site.URL + "/" + connection + "/") })
			if err != nil || served.Load() != requests {
				b.Fatalf("%d requests were made: %v", served.Load(), err)
			}
			return took
		}
	}
	direct, guarded := loader(nil), loader(&playwright.Proxy{Server: gateway.URL(), Bypass: new("<-loopback>")})
	direct("close")
	guarded("close")
	kinds := []string{"keep-alive", "close"}
	var without, with, added [2][]float64
	for b.Loop() {
		for i, connection := range kinds {
			plain, through := direct(connection), guarded(connection)
			without[i], with[i], added[i] = append(without[i], plain), append(with[i], through), append(added[i], (through-plain)/requests)
		}
	}
	fmt.Printf("\n| Connection | Direct, ms | Gateway, ms | Added a request, ms |\n|---|---|---|---|\n")
	for i, connection := range kinds {
		fmt.Printf("| %s | %.1f | %.1f | %.3f |\n", connection, median(without[i]), median(with[i]), median(added[i]))
	}
}

// BenchmarkRefusal times calls that the policy stops, and fails if they cost a context.
func BenchmarkRefusal(b *testing.B) {
	client := testkit.Shared(b).Client(b)
	var refused, plain []float64
	for b.Loop() {
		for range 20 {
			refused = append(refused, milliseconds(func() { client.Fail("page.goto", testkit.P{"url": "http://denied.localhost/"}, "forbidden") }))
			plain = append(plain, milliseconds(func() { client.Call("context.list", nil) }))
		}
	}
	testkit.Equal(b, client.Call("server.status", nil).Int("usage.own_contexts"), 0)
	fmt.Printf("\n| Call | Median, ms |\n|---|---|\n| page.goto, refused | %.2f |\n| context.list | %.2f |\n", median(refused), median(plain))
}
