//go:build linux

// Package pool measures what further browsers gain and cost.
package pool

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"browserd/internal/testkit"
	"browserd/internal/testkit/procs"
)

var (
	sizes   = flag.String("browsers", "1,2", "the values of browsers to compare")
	clients = flag.Int("clients", 8, "how many clients run jobs at once")
	length  = flag.Duration("length", 8*time.Second, "how long one round runs jobs")
	rounds  = flag.Int("rounds", 3, "how many rounds each value gets, by turns")
)

type P = testkit.P

func TestMain(m *testing.M) { testkit.Main(m) }

// BenchmarkBrowsers gives the medians of its rounds. Memory is the PSS of the service and all below
// it, with one context for each client open on the job's last page.
func BenchmarkBrowsers(b *testing.B) {
	site := testkit.Site(b, map[string]any{
		"/": `<title>Log in</title><form action=/home><input name=user><button>Log in</button></form>`,
		"/home": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/plain")
			fmt.Fprintf(w, "Welcome, %s.", r.FormValue("user"))
		},
	})
	values := strings.Split(*sizes, ",")
	rates, memory := make([][]float64, len(values)), make([][]float64, len(values))
	for b.Loop() {
		for range *rounds {
			for i, value := range values {
				browsers, err := strconv.Atoi(value)
				if err != nil {
					b.Fatal(err)
				}
				rate, megabytes := round(b, browsers, site.URL)
				rates[i], memory[i] = append(rates[i], rate), append(memory[i], megabytes)
			}
		}
	}
	fmt.Printf("\n| Browsers | Jobs a second at %d clients | Least and most | Memory, MB |\n|---|---|---|---|\n", *clients)
	for i, value := range values {
		fmt.Printf("| %s | %.1f | %.1f, %.1f | %.0f |\n", value, median(rates[i]), slices.Min(rates[i]), slices.Max(rates[i]), median(memory[i]))
	}
}

func round(b *testing.B, browsers int, url string) (jobsPerSecond, megabytes float64) {
	service := testkit.Start(b, testkit.Config("browsers", browsers), testkit.Config("rate_limit", 0))
	defer service.Stop()
	admin := service.Client(b).In("")
	eachClient := func(work func(*testkit.Client)) {
		var running sync.WaitGroup
		for i := range *clients {
			running.Go(func() { work(admin.In(fmt.Sprint("client-", i))) })
		}
		if running.Wait(); b.Failed() {
			b.FailNow()
		}
	}

	eachClient(func(client *testkit.Client) { logIn(b, client, url) }) // This also starts every browser.
	for _, browser := range admin.Call("server.status", nil).List("browsers")[:min(browsers, *clients)] {
		testkit.Equal(b, browser.Int("contexts") > 0, true)
	}
	self, _ := procs.Find(service.PID)
	for _, p := range append(procs.Below(service.PID), self) {
		megabytes += p.Memory("Pss")
	}

	var jobs atomic.Int64
	began := time.Now()
	eachClient(func(client *testkit.Client) {
		for time.Since(began) < *length && !b.Failed() {
			call(b, client, "context.close", P{"context": client.Context})
			logIn(b, client, url)
			jobs.Add(1)
		}
	})
	return float64(jobs.Load()) / time.Since(began).Seconds(), megabytes
}

// logIn opens the client's context, sends a form, and checks the answer. With the context's close, that is one job.
func logIn(b *testing.B, client *testkit.Client, url string) {
	call(b, client, "page.goto", P{"url": url})
	call(b, client, "element.fill", P{"target": "input", "value": client.Context})
	call(b, client, "element.click", P{"target": "button"})
	testkit.Contains(b, call(b, client, "page.evaluate", P{"script": "document.body.innerText"}).String(), "Welcome, "+client.Context+".")
}

// call fails the benchmark without stopping it, which only its own goroutine may do.
func call(b *testing.B, client *testkit.Client, method string, params P) testkit.Result {
	result, failure, err := client.Send(context.Background(), method, params)
	if failure != nil || err != nil {
		b.Errorf("%s: %v %v", method, failure, err)
	}
	return result
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
