package persist

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"browserd/browsermgr/checkpoint"
	"browserd/browsermgr/persist/profiles"
)

// fake is both the Source and the Host of a checkpointer, whose link has a real profile on disk.
// It exists to control time; what the browser really returns is tested in e2e/lasting.
type fake struct {
	*Checkpointer
	t     *testing.T
	began time.Time
	done  chan struct{}

	mu sync.Mutex
	scenario
	// These hold the time of each event, counted from the start of the test.
	cookieReads, deepReads []time.Duration
	notices                []string
}

// scenario is how the fake behaves.
type scenario struct {
	lastActivity           time.Time
	cookie                 string
	cookieDelay, deepDelay time.Duration
	databases              checkpoint.Databases
	gap                    checkpoint.Gap
}

var withDatabase = checkpoint.Databases{IndexedDB: json.RawMessage(`[{"name":"notes"}]`)}

func onFakeClock(t *testing.T, initial scenario, test func(*fake)) {
	synctest.Test(t, func(t *testing.T) {
		f := &fake{t: t, began: time.Now(), done: make(chan struct{}), scenario: initial}
		f.lastActivity = f.began
		store := &Store{Store: profiles.New(t.TempDir(), ""), Log: zap.NewNop()}
		link := store.NewLink(f, "owner", "context")
		if err := link.SaveAs("work"); err != nil {
			t.Fatal(err)
		}
		defer link.Release()
		f.Checkpointer = NewCheckpointer(f, link)
		test(f)
	})
}

func (f *fake) locked(do func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	do()
}

// note appends the time to a list of events, and returns the scenario as it is then.
func (f *fake) note(events *[]time.Duration) (now scenario) {
	f.locked(func() {
		if now = f.scenario; events != nil {
			*events = append(*events, time.Since(f.began))
		}
	})
	return now
}

func (f *fake) delay(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-f.done:
		return errors.New("the session ended")
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (f *fake) Done() <-chan struct{}           { return f.done }
func (f *fake) ReadStalePages(context.Context)  {}
func (f *fake) ReadLeftOrigins(context.Context) {}
func (f *fake) LastActivity() time.Time         { return f.note(nil).lastActivity }
func (f *fake) Outline() Record                 { return Record{} }

func (f *fake) Notify(format string, args ...any) {
	f.locked(func() { f.notices = append(f.notices, fmt.Sprintf(format, args...)) })
}

func (f *fake) Cookies(ctx context.Context) ([]checkpoint.Cookie, error) {
	now := f.note(&f.cookieReads)
	return []checkpoint.Cookie{{Name: "login", Value: now.cookie}}, f.delay(ctx, now.cookieDelay)
}

func (f *fake) ReadStorage(ctx context.Context, jar *checkpoint.Jar, afterWebStorage func()) error {
	afterWebStorage()
	now := f.note(&f.deepReads)
	err := f.delay(ctx, now.deepDelay)
	if err == nil {
		jar.SetDatabases("https://db.test", now.databases, now.gap)
	}
	return err
}

// loopDuring runs the checkpoint loop while during does, and then ends the session.
func (f *fake) loopDuring(during func()) {
	go f.Loop()
	during()
	close(f.done)
	synctest.Wait()
}

func (f *fake) flush() {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), FlushTimeout)
	defer cancel()
	if err := errors.Join(f.Flush(ctx), f.link.Save()); err != nil {
		f.t.Error(err)
	}
}

// saved reads the profile from disk. at is counted from the start of the test.
func (f *fake) saved() (record Record, at time.Duration) {
	f.t.Helper()
	_, profile, err := f.link.store.Open("owner", "work")
	if err != nil || profile == nil || json.Unmarshal(profile.Context, &record) != nil {
		f.t.Fatalf("no readable profile: %v", err)
	}
	return record, profile.SavedAt.Sub(f.began)
}

func (f *fake) wantTimes(events []time.Duration, milliseconds ...int64) {
	f.t.Helper()
	if !slices.EqualFunc(events, milliseconds, func(at time.Duration, want int64) bool { return at.Milliseconds() == want }) {
		f.t.Fatalf("happened at %v, want %v ms", events, milliseconds)
	}
}

func TestCookiesAreReadLessOftenOnceTheContextIsQuiet(t *testing.T) {
	onFakeClock(t, scenario{}, func(f *fake) {
		f.loopDuring(func() { time.Sleep(5 * time.Second) })
		f.wantTimes(f.cookieReads, 350, 700, 1050, 1400, 1750, 2100, 2450, 2800, 3150, 3150, 3950, 4750)
		f.wantTimes(f.deepReads, 3150)
	})
}

func TestSlowCheckpointsLeaveAPause(t *testing.T) {
	onFakeClock(t, scenario{cookieDelay: time.Second}, func(f *fake) {
		f.loopDuring(func() { time.Sleep(3 * time.Second) })
		f.wantTimes(f.cookieReads, 350, 1450, 2550)
	})
}

func TestIndexedDBIsReadOnceAfterEachActivityAndDelaysNoCookie(t *testing.T) {
	onFakeClock(t, scenario{databases: withDatabase, deepDelay: 2 * time.Second}, func(f *fake) {
		f.loopDuring(func() {
			time.Sleep(10 * time.Second)
			f.locked(func() { f.lastActivity = time.Now() })
			time.Sleep(time.Minute)
		})
		f.wantTimes(f.deepReads, 3150, 13150)
		f.wantTimes(f.cookieReads[9:12], 3150, 3950, 4750)
		if record, _ := f.saved(); len(record.State.Origins) != 1 || record.State.Origins[0].IndexedDB == nil {
			f.t.Fatalf("the database was not saved: %+v", record.State)
		}
	})
}

func TestProfileIsWrittenOnlyOnChangeAndAtTheEnd(t *testing.T) {
	onFakeClock(t, scenario{cookie: "old"}, func(f *fake) {
		f.loopDuring(func() {
			time.Sleep(time.Second)
			f.locked(func() { f.cookie = "new" })
			time.Sleep(time.Minute)
			if record, at := f.saved(); record.State.Cookies[0].Value != "new" || at != 1050*time.Millisecond {
				f.t.Errorf("saved %+v at %v, want the new cookie at the first checkpoint after it", record.State, at)
			}
			f.link.Jar.Local.Set("https://a.test", "last", "write")
		})
		if record, _ := f.saved(); len(record.State.Origins) != 1 {
			f.t.Fatalf("the last write before the end was not saved: %+v", record.State)
		}
	})
}

func TestUnansweredReadKeepsTheLastCookies(t *testing.T) {
	onFakeClock(t, scenario{cookie: "good"}, func(f *fake) {
		f.loopDuring(func() {
			time.Sleep(500 * time.Millisecond)
			f.locked(func() { f.cookie, f.cookieDelay = "unanswered", time.Hour })
			time.Sleep(30 * time.Second)
		})
		if record, _ := f.saved(); record.State.Cookies[0].Value != "good" {
			f.t.Fatalf("saved %+v", record.State)
		}
	})
}

func TestOlderReadNeverOverwritesANewerOne(t *testing.T) {
	onFakeClock(t, scenario{cookie: "old", cookieDelay: time.Second}, func(f *fake) {
		go func() { _ = f.Flush(f.t.Context()) }()
		synctest.Wait()
		f.locked(func() { f.cookie, f.cookieDelay = "new", 0 })
		f.flush()
		time.Sleep(time.Minute)
		if got := f.link.Jar.State().Cookies[0].Value; got != "new" {
			f.t.Fatalf("the jar holds the %s cookie", got)
		}
	})
}

func TestFlushSavesTheLoginBeforeASlowIndexedDBAndKeepsItsLastCopy(t *testing.T) {
	onFakeClock(t, scenario{databases: withDatabase}, func(f *fake) {
		f.flush()
		f.cookie, f.databases, f.deepDelay = "new", checkpoint.Databases{}, time.Hour
		go f.flush()
		time.Sleep(time.Second)
		record, at := f.saved()
		if record.State.Cookies[0].Value != "new" || at != 0 || len(record.State.Origins) != 1 {
			f.t.Fatalf("saved %+v at %v", record.State, at)
		}
		time.Sleep(FlushTimeout)
		if gaps := f.link.Jar.Gaps(); !slices.Equal(gaps, []checkpoint.Gap{checkpoint.Unread}) {
			f.t.Fatalf("gaps: %q", gaps)
		}
	})
}

func TestOversizedIndexedDBKeepsItsLastCopyAndMarksTheProfile(t *testing.T) {
	onFakeClock(t, scenario{databases: withDatabase}, func(f *fake) {
		f.flush()
		f.databases, f.gap = checkpoint.Databases{}, checkpoint.TooLarge
		f.flush()
		if record, _ := f.saved(); !record.Incomplete || len(record.State.Origins) != 1 {
			f.t.Fatalf("saved %+v, want it marked incomplete and with the last copy", record)
		}
		f.gap = ""
		f.flush()
		if record, _ := f.saved(); record.Incomplete || len(record.State.Origins) != 0 {
			f.t.Fatalf("saved %+v, want it whole and empty", record)
		}
	})
}
