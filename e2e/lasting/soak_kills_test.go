//go:build linux && soak

package lasting

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"browserd/internal/testkit"
	"browserd/internal/testkit/procs"
)

const callTimeout = 30 * time.Second

// ordeal is what the clients of a run with kills have met.
type ordeal struct {
	t    *testing.T
	site *shop

	mu                                     sync.Mutex
	kills                                  []time.Time
	calls, crashed, hung, failed, mistaken float64
	logins, oldestLost                     float64
}

// call reports whether the call succeeded. Only a crash is a good reason why not.
func (o *ordeal) call(client *testkit.Client, method string, params P) (testkit.Result, bool) {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout+2*time.Second)
	defer cancel()
	params["timeout"] = callTimeout.Milliseconds()
	result, failure, err := client.Send(ctx, method, params)
	o.mu.Lock()
	defer o.mu.Unlock()
	o.calls++
	switch {
	case err == nil && failure == nil:
		return result, true
	case err != nil || failure.Kind == "timeout":
		o.hung++
	case failure.Kind == "crashed":
		o.crashed++
		return result, false
	default:
		o.failed++
	}
	o.t.Logf("%s in %s: %v %v", method, client.Context, failure, err)
	return result, false
}

// login is one that the service confirmed.
type login struct {
	serial      int
	began, done time.Time
}

// browse logs in again and again under rising serial numbers, and in between asks who it is.
func (o *ordeal) browse(stop context.Context, client *testkit.Client, random *rand.Rand) {
	var logins []login
	for serial := 0; stop.Err() == nil; time.Sleep(time.Duration(random.IntN(400)) * time.Millisecond) {
		if len(logins) == 0 || random.IntN(6) == 0 {
			serial++
			began := time.Now()
			if _, ok := o.call(client, "page.goto", P{"url": fmt.Sprintf("%s/login?%s.%d", o.site.URL, client.Context, serial)}); ok {
				logins = append(logins, login{serial, began, time.Now()})
			}
			continue
		}
		result, ok := o.call(client, "page.evaluate", P{"script": "[await (await fetch('/who')).text(), localStorage.who, sessionStorage.who].map(String)"})
		if ok {
			logins = o.judge(client.Context, result.Strings("value"), logins)
		}
	}
}

// judge compares the cookie and both kinds of storage with the logins, and returns those that still hold.
func (o *ordeal) judge(name string, held []string, logins []login) []login {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.logins++
	oldest := logins[len(logins)-1].serial
	for _, who := range held {
		serial := 0
		if number, own := strings.CutPrefix(who, name+"."); own {
			_, _ = fmt.Sscan(number, &serial)
		} else if who != "undefined" {
			o.mistaken++
		}
		oldest = min(oldest, serial)
	}
	return slices.DeleteFunc(logins, func(lost login) bool {
		if lost.serial <= oldest {
			return false
		}
		// A login that is lost with no kill to blame counts as very old.
		age := time.Hour
		if at := slices.IndexFunc(o.kills, lost.began.Before); at >= 0 {
			age = o.kills[at].Sub(lost.done)
		}
		o.oldestLost = max(o.oldestLost, age.Seconds())
		return true
	})
}

func TestSoakKills(t *testing.T) {
	const clients = 8
	kills, random := sized(100, 4), rand.New(rand.NewPCG(*seed, 0))
	figures := newTable(t, "%d kills under %d clients, seed %d", kills, clients, *seed)
	service, o := testkit.Start(t), &ordeal{t: t, site: newShop(t)}
	o.site.answerWho()
	probe := service.Client(t)
	var all []*testkit.Client
	for range clients {
		all = append(all, service.Client(t))
	}
	// An open context's logs of requests and calls fill up to their bounds, so the gauges are read with none open.
	rest := func() []gauge {
		for _, client := range append(all, probe) {
			visit(client, o.site.URL)
		}
		probe.Call("context.close", P{"all": true})
		defer o.site.logIn(probe, "probe")
		return atRest(service, probe)[:6] // The driver and the browser are new each time.
	}
	before := rest()

	stop, cancel := context.WithCancel(t.Context())
	var browsing sync.WaitGroup
	defer browsing.Wait()
	defer cancel()
	for i, client := range all {
		browsing.Go(func() { o.browse(stop, client, rand.New(rand.NewPCG(*seed, uint64(i+1)))) })
	}
	var outages, restores []float64
	for round := range kills {
		time.Sleep(time.Duration(500+random.IntN(2500)) * time.Millisecond)
		role := victims[random.IntN(len(victims))]
		if round < len(victims) {
			role = victims[round]
		}
		var began time.Time
		relaunches := probe.Call("server.status", nil).Int("browser.relaunches")
		testkit.Eventually(t, "a "+role+" to kill", func() bool {
			found := procs.InRole(service.PID, role)
			o.mu.Lock()
			defer o.mu.Unlock()
			killed := len(found) > 0 && found[random.IntN(len(found))].Signal(os.Kill)
			if began = time.Now(); killed {
				o.kills = append(o.kills, began)
			}
			return killed
		})
		if role != procs.Renderer {
			testkit.Eventually(t, "the service to be back", func() bool {
				browser := probe.Call("server.status", nil)
				return browser.Int("browser.relaunches") > relaunches && browser.Str("browser.status") == "connected"
			})
			outages = append(outages, time.Since(began).Seconds())
		}
		testkit.Eventually(t, "the page to be restored", func() bool {
			result, ok := o.call(probe, "page.evaluate", P{"script": "document.title"})
			return ok && result.Str("value") == as("probe")
		})
		if role != procs.Renderer { // Most renderers are not the probe's.
			restores = append(restores, time.Since(began).Seconds())
		}
	}
	cancel()
	browsing.Wait()

	slices.Sort(outages)
	slices.Sort(restores)
	figures.note("calls", o.calls)
	figures.note("calls that failed as crashed", o.crashed)
	figures.atMost("calls that failed otherwise", o.failed, 0)
	figures.atMost("calls that hung", o.hung, 0)
	figures.note("checks of a login", o.logins)
	figures.atMost("answers from the wrong context", o.mistaken, 0)
	figures.atMost("age of the oldest login lost, s", o.oldestLost, allowed(time.Second))
	figures.note("kill to service back, median, s", outages[len(outages)/2])
	figures.atMost("kill to service back, longest, s", slices.Max(outages), allowed(3*time.Second))
	// The clients' pages are loaded again at the same time, so these are as much as the processors allow.
	figures.note("kill to page restored, median, s", restores[len(restores)/2])
	figures.note("kill to page restored, longest, s", slices.Max(restores))
	figures.noGrowth(before, rest())

	if !testing.Short() {
		afterCheckpoint()
		began := time.Now()
		procs.InRole(service.PID, procs.Browser)[0].Signal(syscall.SIGSTOP)
		testkit.Eventually(t, "a frozen browser to be replaced", func() bool {
			result, failure := probe.Try("page.evaluate", P{"script": "document.title"})
			return failure == nil && result.Str("value") == as("probe")
		})
		figures.atMost("freeze to page restored, s", time.Since(began).Seconds(), 35)
	}
	figures.leavesNothing(service)
}
