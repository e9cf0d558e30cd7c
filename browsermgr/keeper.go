package browsermgr

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"
	"go.uber.org/zap"

	"browserd/browsermgr/checkpoint"
)

const (
	// Cookies give no event, so they are read this often while a context is active, and at idlePace otherwise.
	activePace = 350 * time.Millisecond
	idlePace   = 800 * time.Millisecond
	// leastPause keeps slow checkpoints from following each other without a break.
	leastPause = 100 * time.Millisecond
	// quietAfter is how long a context must be left alone before its IndexedDB is read, which is heavy.
	quietAfter = 3 * time.Second
	// savePatience bounds one checkpoint of everything.
	savePatience = 5 * time.Second
	// frozenAfter is how long the browser may leave a read of cookies unanswered before it is replaced.
	frozenAfter = 20 * time.Second
	maxOrigins  = 100
)

// keep checkpoints the session, off every caller's path, for as long as it lives.
func (s *session) keep() {
	c := s.context
	defer c.persistQuietly() // Storage writes were mirrored up to the end.
	var deepAt time.Time
	for began := time.Now(); ; {
		pace := idlePace
		if time.Since(c.lastActivity()) < quietAfter {
			pace = activePace
		}
		select {
		case <-s.life.done:
			return
		case <-time.After(max(pace-time.Since(began), leastPause)):
		}
		began = time.Now()
		go s.readLeftOrigins(context.Background())
		ctx, cancel := context.WithTimeout(context.Background(), frozenAfter)
		err := s.checkpoint(ctx)
		cancel()
		if errors.Is(err, context.DeadlineExceeded) {
			c.manager.replaceFrozen(s.browser)
		}
		if last := c.lastActivity(); last.After(deepAt) && time.Since(last) > quietAfter {
			deepAt = time.Now()
			go func() { _ = s.deepCheckpoint(context.Background()) }() // Cookies must not wait for it.
		}
		c.persistQuietly()
	}
}

// checkpoint reads what is cheap to read: the cookies, and the web storage of pages that do not report their writes.
func (s *session) checkpoint(ctx context.Context) error {
	var reads sync.WaitGroup
	defer reads.Wait()
	for _, page := range s.allPages() {
		if page.needsStorageRead() {
			reads.Go(func() { page.readStorage(ctx) })
		}
	}
	leave, err := s.cookieTurn.enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	cookies, err := readingCookies(ctx, s, func() ([]playwright.Cookie, error) { return s.raw.Cookies() })
	if err != nil {
		return err
	}
	var copied []checkpoint.Cookie
	if err = recode(cookies, &copied); err == nil {
		s.context.jar.SetCookies(copied)
	}
	return err
}

// deepCheckpoint reads IndexedDB and all local storage, if there may be any that the checkpoint lacks. A failure leaves the last copy in place.
func (s *session) deepCheckpoint(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, savePatience)
	defer cancel()
	leave, err := s.deepTurn.enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	jar := &s.context.jar
	switch size, known := s.indexedDBSize(ctx); {
	case known && size == 0 && !jar.HasIndexedDB() && !s.unreported.Load():
		return nil
	case size > checkpoint.MaxIndexedDBBytes:
		jar.SkipIndexedDB()
		return nil
	}
	asOf, owed := time.Now(), s.owedOrigins()
	state, err := readingCookies(ctx, s, s.readState)
	if err != nil {
		s.context.manager.log.Debug("IndexedDB was not read", zap.String("context", s.context.Name), zap.Error(err))
		return err
	}
	jar.SetOrigins(slices.AppendSeq(state.Origins, maps.Values(owed)), asOf)
	return nil
}

// readState goes through a file, since playwright-go's own struct drops IndexedDB.
func (s *session) readState() (state checkpoint.State, err error) {
	err = s.withTempFile(nil, func(path string) error {
		if _, err := s.raw.StorageState(playwright.BrowserContextStorageStateOptions{IndexedDB: new(true), Path: &path}); err != nil {
			return err
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return json.Unmarshal(content, &state)
	})
	return state, err
}

func (s *session) withTempFile(content []byte, use func(path string) error) error {
	file, err := os.CreateTemp(s.browser.TempDir, "state")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return use(file.Name())
}

// indexedDBSize asks Chromium how much the visited origins hold, which is far cheaper than reading it.
func (s *session) indexedDBSize(ctx context.Context) (size float64, known bool) {
	s.mu.Lock()
	origins := slices.Clone(s.origins)
	s.mu.Unlock()
	pages := slices.DeleteFunc(s.allPages(), func(page *Page) bool { return page.Blocked() != nil })
	for _, origin := range origins {
		var usage struct {
			UsageBreakdown []struct {
				StorageType string
				Usage       float64
			}
		}
		if len(pages) == 0 || pages[0].Send(ctx, "Storage.getUsageAndQuota", map[string]any{"origin": origin}, &usage) != nil {
			return 0, false
		}
		for _, kind := range usage.UsageBreakdown {
			if kind.StorageType == "indexeddb" {
				size += kind.Usage
			}
		}
	}
	return size, true
}

// visited notes an origin that may have stored something.
func (s *session) visited(origin string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if origin != "" && !slices.Contains(s.origins, origin) {
		s.origins = append(s.origins[max(len(s.origins)-maxOrigins+1, 0):], origin)
	}
}

// Checkpoint brings the copy outside the browser up to date, IndexedDB included, and returns it.
func (c *Context) Checkpoint(ctx context.Context) (checkpoint.State, error) {
	if s := c.currentSession(); s != nil {
		if err := s.checkpointAll(ctx); err != nil {
			return checkpoint.State{}, err
		}
	}
	if c.jar.Incomplete() {
		c.notify("Some of the context's IndexedDB or web storage is over the %d MiB that a checkpoint holds, and was left out.", checkpoint.MaxIndexedDBBytes>>20)
	}
	return c.jar.State(), nil
}

func (s *session) checkpointAll(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, savePatience)
	defer cancel()
	if err := s.checkpoint(ctx); err != nil {
		return err
	}
	s.readLeftOrigins(ctx)
	_ = s.context.persist() // The login is safe even if IndexedDB takes too long. The caller saves again and reports.
	if s.deepCheckpoint(ctx) != nil {
		s.context.notify("The context's IndexedDB could not be read for its checkpoint, which holds the last copy that could.")
	}
	return nil
}
