package supervisor

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/mxschmitt/playwright-go"
)

const (
	// probeInterval is the pause between the answer to one probe and the next probe.
	probeInterval = time.Second
	// unresponsiveAfter is how long a probe may be unanswered before the status says so.
	unresponsiveAfter = 2 * time.Second
	// probeStep is the unit in which the wait for an answer is counted.
	probeStep = 250 * time.Millisecond
	// maxStretch is how many times as long as the limit a probe may wait on a busy machine.
	maxStretch = 10
)

// prober finds out whether calls get through to one launch of the browser.
type prober struct {
	// ask returns when the browser has answered. An error is an answer too.
	ask func()
	// cpuWait returns how long the browser and the driver have waited for a processor in all.
	cpuWait func() time.Duration
	// limit is how long a probe may be unanswered before the browser counts as frozen. Zero means for ever.
	limit time.Duration
	// sent is when the unanswered probe was sent, and nil while there is none.
	sent atomic.Pointer[time.Time]
}

func newProber(running *launch, limit time.Duration) *prober {
	ask := cookieProbe(running.browser)
	if session := running.browser.driverRoot; session != nil { // This goes the same way, and needs no context.
		ask = func() { _, _ = session.Send(browser.CommandGetVersion, nil) }
	}
	return &prober{ask: ask, cpuWait: running.cpuWait, limit: limit}
}

// cookieProbe reads the cookies of an empty context that has no pages. Every engine has that call,
// no page can hold it up, and it passes through playwright-go's event goroutine, the driver, the
// relay and the browser.
func cookieProbe(probed playwright.Browser) func() {
	var empty playwright.BrowserContext
	return func() {
		if empty == nil {
			made, err := probed.NewContext()
			if err != nil {
				return
			}
			empty = made
		}
		if _, err := empty.Cookies(); err != nil {
			// Another client of an attached browser may have closed it, and then only the driver answers.
			_ = empty.Close()
			empty = nil
		}
	}
}

// unresponsive reports whether a probe has been unanswered for a while.
func (p *prober) unresponsive() bool {
	sent := p.sent.Load()
	return sent != nil && time.Since(*sent) >= unresponsiveAfter
}

// watch sends one probe at a time, until the browser is frozen, gone is closed or ctx ends.
func (p *prober) watch(ctx context.Context, gone <-chan struct{}) (frozen bool) {
	ticker := time.NewTicker(probeStep)
	defer ticker.Stop()
	next := time.After(probeInterval)
	var answered chan struct{}
	var steps <-chan time.Time
	var waited, cpuWaitBefore time.Duration
	for {
		select {
		case <-ctx.Done():
			return false
		case <-gone:
			return false
		case <-next:
			done := make(chan struct{})
			answered, steps, waited = done, ticker.C, 0
			ticker.Reset(probeStep)
			p.sent.Store(new(time.Now()))
			go func() {
				defer close(done)
				p.ask()
			}()
		case <-answered:
			p.sent.Store(nil)
			ticker.Stop()
			answered, steps, next = nil, nil, time.After(probeInterval)
		case <-steps:
			// Only time in which an answer could have come is counted. A ticker drops the ticks that
			// the service misses, so a machine that was paused or swapping adds a single step, and
			// the time that a busy machine kept the browser or the driver from running is taken off.
			if waited == 0 {
				cpuWaitBefore = p.cpuWait()
			}
			waited += probeStep
			starved := max(p.cpuWait()-cpuWaitBefore, 0)
			if p.limit > 0 && max(waited-starved, waited/maxStretch) >= p.limit && !isClosed(answered) {
				return true
			}
		}
	}
}

// cpuWait returns how long the main threads of the driver and the browser have been ready to run
// without a processor. Only Linux tells, and elsewhere it is zero.
func (l *launch) cpuWait() (total time.Duration) {
	var pids []string
	l.driver.mu.Lock()
	if l.driver.process != nil {
		pids = append(pids, strconv.Itoa(l.driver.process.Pid))
	}
	l.driver.mu.Unlock()
	if l.chromium != nil {
		pids = append(pids, strconv.Itoa(l.chromium.pid))
	}
	for _, parent := range pids {
		// Firefox is a child of the driver, and Chromium is often that of a script.
		children, _ := os.ReadFile("/proc/" + parent + "/task/" + parent + "/children")
		for _, pid := range append(strings.Fields(string(children)), parent) {
			var running, waiting time.Duration
			stat, _ := os.ReadFile("/proc/" + pid + "/schedstat")
			_, _ = fmt.Sscan(string(stat), &running, &waiting)
			total += waiting
		}
	}
	return total
}
