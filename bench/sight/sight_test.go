// Package sight measures snapshots against Playwright's AI snapshot. browserd is
// called over JSON-RPC and Playwright through its Go client, in the same build of Chromium.
package sight

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserd/internal/testkit"
	"browserd/internal/testkit/bare"
)

type P = testkit.P

func TestMain(m *testing.M) { testkit.Main(m) }

// site serves a table of orders at /rows/N, and Python's manual under /docs.
func site(b *testing.B) string {
	const manual = "/usr/share/doc/python3.11/html"
	if _, err := os.Stat(manual); err != nil {
		b.Fatalf("make bench-sight installs Python's manual: %v", err)
	}
	return testkit.Site(b, map[string]any{
		"/docs/": http.StripPrefix("/docs", http.FileServer(http.Dir(manual))),
		"/rows/{count}": func(w http.ResponseWriter, r *http.Request) {
			count, _ := strconv.Atoi(r.PathValue("count"))
			fmt.Fprint(w, `<!doctype html><title>Orders</title><h1>Orders</h1><table><thead><tr><th>Order<th>Customer<th>Total<th>Action<tbody>`)
			for i := range count {
				fmt.Fprintf(w, `<tr><td><a href="/orders/%d">Order %[1]d</a><td>Customer %d<td>%d.50<td><button>Cancel</button>`, i+1, i%97, i*7%1000)
			}
		},
	}).URL
}

// painted waits until a page has been laid out and drawn, so that neither side is charged for that.
const painted = `() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))`

// load opens a page without taking a snapshot, as page.goto would.
func load(client *testkit.Client, url string) {
	client.Call("puppeteer.navigate", P{"url": url, "timeout": 120_000})
	client.Call("puppeteer.execute_javascript", P{"script": painted})
}

func loadBare(b *testing.B, page playwright.Page, url string) {
	if _, err := page.Goto(url); err != nil {
		b.Fatal(err)
	}
	if _, err := page.Evaluate(painted); err != nil {
		b.Fatal(err)
	}
}

func barePage(b *testing.B) playwright.Page {
	page, err := bare.Browser(b).NewPage()
	if err != nil {
		b.Fatal(err)
	}
	return page
}

// timings are in milliseconds.
type timings []float64

func (t *timings) measure(work func()) {
	start := time.Now()
	work()
	*t = append(*t, float64(time.Since(start).Microseconds())/1000)
}

func (t timings) median() float64 { return slices.Sorted(slices.Values(t))[len(t)/2] }

// report prints the figures in place of ns/op, which would include loading the page.
func report(b *testing.B, figures map[string]float64) {
	b.ReportMetric(0, "ns/op")
	for unit, figure := range figures {
		b.ReportMetric(figure, unit)
	}
}

// BenchmarkFirstPage takes the first snapshot of a freshly loaded table of 5,000 rows. The ratio is to be at most 0.15.
func BenchmarkFirstPage(b *testing.B) {
	url, client, page := site(b)+"/rows/5000", testkit.Shared(b).Client(b).In(""), barePage(b)
	var ours, theirs timings
	for b.Loop() {
		load(client, url)
		ours.measure(func() { testkit.Contains(b, client.Call("page.snapshot", nil).Str("snapshot"), "Order 50") })
		loadBare(b, page, url)
		theirs.measure(func() { testkit.Contains(b, bare.AISnapshot(b, page), "Order 5000") })
	}
	report(b, map[string]float64{"browserd-ms": ours.median(), "playwright-ms": theirs.median(), "ratio": ours.median() / theirs.median()})
}

// BenchmarkBytes compares whole compact snapshots. The ratio is to be at most 0.6.
// make test-apps checks it on more pages, and that nothing is missing.
func BenchmarkBytes(b *testing.B) {
	origin, service, page := site(b), testkit.Shared(b), barePage(b)
	for _, sample := range []struct{ name, path string }{
		{"table", "/rows/50"}, {"index", "/docs/index.html"}, {"tutorial", "/docs/tutorial/inputoutput.html"}, {"reference", "/docs/library/stdtypes.html"},
	} {
		b.Run(sample.name, func(b *testing.B) {
			client := service.Client(b).In("")
			load(client, origin+sample.path)
			loadBare(b, page, origin+sample.path)
			var ours float64
			for b.Loop() {
				ours = float64(len(client.Call("page.snapshot", P{"max_chars": 1_000_000}).Str("snapshot")))
			}
			theirs := float64(len(bare.AISnapshot(b, page)))
			report(b, map[string]float64{"browserd-bytes": ours, "playwright-bytes": theirs, "ratio": ours / theirs})
		})
	}
}

// BenchmarkPaging follows the cursor to the end of a table. The time for a row is not to grow with the table.
func BenchmarkPaging(b *testing.B) {
	origin, service := site(b), testkit.Shared(b)
	for _, rows := range []int{1250, 2500, 5000, 10000} {
		b.Run(fmt.Sprint(rows, "rows"), func(b *testing.B) {
			client := service.Client(b).In("")
			var whole timings
			var parts []string
			for b.Loop() {
				load(client, fmt.Sprint(origin, "/rows/", rows))
				whole.measure(func() { parts = pageThrough(client) })
				testkit.Equal(b, strings.Count(strings.Join(parts, ""), `button "Cancel"`), rows)
			}
			report(b, map[string]float64{"calls": float64(len(parts)), "ms": whole.median(), "µs/row": whole.median() * 1000 / float64(rows)})
		})
	}
}

func pageThrough(client *testkit.Client) (parts []string) {
	for params := (P{"timeout": 120_000}); ; {
		result := client.Call("page.snapshot", params)
		parts = append(parts, result.Str("snapshot"))
		if !result.Bool("truncated") {
			return parts
		}
		params["cursor"] = result.Str("cursor")
	}
}
