package supervisor

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestProberGivesUpOnlyOnABrowserThatCouldHaveAnswered(t *testing.T) {
	const limit, never = 20 * time.Second, time.Hour
	for name, c := range map[string]struct {
		limit, answerAfter time.Duration
		// starved is the share of the time in which the processes wait for a processor.
		starved float64
		// frozenAfter counts from the first probe, and is zero for a browser that is kept.
		frozenAfter time.Duration
	}{
		"frozen":                   {limit: limit, answerAfter: never, frozenAfter: limit},
		"slow again and again":     {limit: limit, answerAfter: limit - time.Second},
		"slow on a busy machine":   {limit: limit, answerAfter: 3 * limit, starved: 0.75},
		"frozen on a busy machine": {limit: limit, answerAfter: never, starved: 0.75, frozenAfter: 4*limit - 3*probeStep},
		"starved without end":      {limit: limit, answerAfter: never, starved: 1, frozenAfter: maxStretch * limit},
		"without a limit":          {answerAfter: never},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
				defer cancel()
				began := time.Now()
				p := &prober{
					limit: c.limit, ask: func() { pause(ctx, c.answerAfter) },
					cpuWait: func() time.Duration { return time.Duration(c.starved * float64(time.Since(began))) },
				}
				var got time.Duration
				if p.watch(ctx, nil) {
					got = time.Since(began) - probeInterval
				}
				if got != c.frozenAfter {
					t.Errorf("frozen after %s, want %s", got, c.frozenAfter)
				}
			})
		})
	}
}
