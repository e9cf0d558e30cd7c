// Package capture measures what the capture of traffic costs.
package capture

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserd/internal/testkit"
	"browserd/internal/testkit/bare"
)

type P = testkit.P

func TestMain(m *testing.M) { testkit.Main(m) }

const requests = 100

// site serves an empty page, one that loads 100 scripts, and one that makes 100 API calls.
func site(b *testing.B) string {
	uncached := func(contentType, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", contentType)
			w.Header().Set("Cache-Control", "no-store")
			fmt.Fprint(w, body)
		}
	}
	scripts := ""
	for i := range requests {
		scripts += fmt.Sprintf(`<script async src="/script?%d"></script>`, i)
	}
	const head = `<!doctype html><link rel="icon" href="data:,">`
	return testkit.Site(b, map[string]any{
		"/":        uncached("text/html", head),
		"/script":  uncached("text/javascript", "void 0"),
		"/api":     uncached("application/json", fmt.Sprintf(`{"text":"%01000d"}`, 0)),
		"/scripts": uncached("text/html", head+scripts),
		"/calls": uncached("text/html", head+fmt.Sprintf(
			`<script>window.done = Promise.all(Array.from({length: %d}, (_, i) => fetch('/api?' + i).then((r) => r.text())))</script>`, requests)),
	}).URL
}

const awaitCalls = `async () => (await window.done)?.length ?? 0`

// timings are in milliseconds.
type timings []float64

func (t *timings) measure(work func()) {
	start := time.Now()
	work()
	*t = append(*t, float64(time.Since(start).Microseconds())/1000)
}

func (t timings) quantile(q float64) float64 {
	return slices.Sorted(slices.Values(t))[int(q*float64(len(t)-1))]
}

// BenchmarkCapture loads pages of 100 requests in browserd, and in Playwright with no listener. The cost of an empty page is taken
// off both. What is left over holds the gateway's cost as well as the capture's, and is to be under 0.5 ms a request.
func BenchmarkCapture(b *testing.B) {
	const rounds = 15
	origin, client := site(b), testkit.Shared(b).Client(b)
	page, err := bare.Browser(b).NewPage()
	if err != nil {
		b.Fatal(err)
	}
	load := func(path string) (ours, theirs float64) {
		var browserd, unwatched timings
		for range rounds {
			browserd.measure(func() {
				client.Call("puppeteer.navigate", P{"url": origin + path})
				client.Call("puppeteer.execute_javascript", P{"script": awaitCalls})
			})
			if path == "/calls" {
				time.Sleep(time.Second) // Lets the allowance of copies fill again, so that every body is copied in every round.
			}
			unwatched.measure(func() { loadBare(b, page, origin+path) })
		}
		return browserd.quantile(0.5), unwatched.quantile(0.5)
	}
	for b.Loop() {
		ourBase, theirBase := load("/")
		fmt.Printf("\n%-10s %12s %14s %17s\n", "100 of", "browserd ms", "playwright ms", "added ms/request")
		for _, path := range []string{"/scripts", "/calls"} {
			ours, theirs := load(path)
			fmt.Printf("%-10s %12.1f %14.1f %17.2f\n", path[1:], ours, theirs, (ours-ourBase-theirs+theirBase)/requests)
		}
	}
	last := client.Call("network.list", P{"since": 1 << 30}).Int("last")
	client.Call("puppeteer.navigate", P{"url": origin})
	testkit.Contains(b, client.Call("network.get", P{"request_id": last}).Str("response.body"), `"text"`)
}

func loadBare(b *testing.B, page playwright.Page, url string) {
	if _, err := page.Goto(url); err != nil {
		b.Fatal(err)
	}
	if _, err := page.Evaluate(awaitCalls); err != nil {
		b.Fatal(err)
	}
}
