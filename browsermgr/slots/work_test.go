package slots

import (
	"testing"
	"time"
)

func TestWorkProtectsAnEntryWithinBounds(t *testing.T) {
	for name, c := range map[string]struct{ progressFor, endAfter, protected time.Duration }{
		"ends":     {time.Minute, time.Minute, time.Minute},
		"stalls":   {5 * time.Minute, time.Hour, 5*time.Minute + workStallLimit},
		"trickles": {time.Hour, time.Hour, workLimit},
	} {
		t.Run(name, func(t *testing.T) {
			onFakeClock(t, 1, func(f *fixture) {
				holder := f.open("ada/a", 0)
				work := holder.BeginWork()
				holder.EndUse()
				go func() {
					for range c.progressFor / time.Minute {
						time.Sleep(time.Minute)
						work.Progress()
					}
					time.Sleep(c.endAfter - c.progressFor)
					work.End()
				}()
				time.Sleep(30 * time.Second)
				if holder.ClaimIfIdle(time.Second) {
					f.t.Fatal("an entry with work was taken for idle")
				}
				f.open("bob/b", c.protected-30*time.Second+time.Second) // The suspension takes a second.
				time.Sleep(time.Hour)
			})
		})
	}
}
