package live

import (
	"context"
	"encoding/json"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/storage"
	"github.com/mxschmitt/playwright-go"

	"browserd/browsermgr/checkpoint"
	"browserd/browsermgr/pagejs"
)

const maxOrigins = 100

// originLog tracks the origins that may have storage in a session.
type originLog struct {
	// unreported is set once local storage may have changed without an event, as it does in a frame
	// of another origin or in a flood of writes.
	unreported atomic.Bool

	mu      sync.Mutex
	visited []string
	// left holds the origins whose local storage has not been read since a tab left them.
	left []string
}

// OriginOf returns the origin of an address, or "" if it has no storage of its own.
func OriginOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(parsed.Scheme, "http") || parsed.Host == "" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

// AddOrigin notes an origin that may have stored something.
func (s *Session) AddOrigin(origin string) {
	log := &s.origins
	log.mu.Lock()
	defer log.mu.Unlock()
	if origin != "" && !slices.Contains(log.visited, origin) {
		log.visited = append(log.visited[max(len(log.visited)-maxOrigins+1, 0):], origin)
	}
}

// HasUnreportedWrites reports whether Config.LocalStorage may lack writes that only StorageState sees.
func (s *Session) HasUnreportedWrites() bool { return s.origins.unreported.Load() }

// leaveOrigin notes that a tab is no longer at an origin. Chromium reports a write to local storage
// only after storing it, and so not at all if the page has gone by then, as happens at the end of
// a login.
func (p *Page) leaveOrigin(origin string) {
	if origin == "" || !p.visibleToCaller() {
		return
	}
	log := &p.session.origins
	log.mu.Lock()
	defer log.mu.Unlock()
	if !slices.Contains(log.left, origin) && len(log.left) < maxOrigins {
		log.left = append(log.left, origin)
	}
}

// ReadLeftOrigins copies the local storage of the origins that tabs have left into
// Config.LocalStorage. It opens a hidden page for those that no tab shows any more.
func (s *Session) ReadLeftOrigins(ctx context.Context) {
	s.origins.mu.Lock()
	origins := s.origins.left
	s.origins.left = nil
	s.origins.mu.Unlock()
	for _, page := range s.allPages() {
		if at := slices.Index(origins, OriginOf(page.State().URL)); at >= 0 && page.TabID() != "" && page.Blocked() == nil {
			origins = slices.Delete(origins, at, at+1)
			page.storage.missed.Store(true)
			page.readStorage(ctx)
		}
	}
	if len(origins) == 0 {
		return
	}
	page, err := s.NewPage(ctx)
	if err == nil {
		defer page.Close(context.WithoutCancel(ctx), context.Canceled)
		err = page.AwaitReady(ctx)
	}
	for _, origin := range origins {
		var read pagejs.StorageAreas
		asOf := time.Now()
		call := func() (err error) {
			read, err = pagejs.WebStorage.Call(ctx, page.main, nil)
			return err
		}
		if err == nil && page.onBlankOriginPage(ctx, origin, call) == nil && read.Local != nil {
			s.cfg.LocalStorage.Replace(origin, read.Local, asOf)
		} else {
			s.origins.unreported.Store(true)
		}
	}
}

// StorageState reads the cookies, local storage and IndexedDB of every origin, which is slow. It
// goes through a file, because playwright-go's own struct drops IndexedDB.
func (s *Session) StorageState(ctx context.Context) (checkpoint.State, error) {
	return readingCookies(ctx, s, func() (state checkpoint.State, err error) {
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
	})
}

// IndexedDBSize asks Chromium how many bytes the visited origins hold in IndexedDB, which is far
// cheaper than reading them.
func (s *Session) IndexedDBSize(ctx context.Context) (size float64, known bool) {
	s.origins.mu.Lock()
	origins := slices.Clone(s.origins.visited)
	s.origins.mu.Unlock()
	pages := slices.DeleteFunc(s.allPages(), func(page *Page) bool { return page.Blocked() != nil })
	for _, origin := range origins {
		if len(pages) == 0 {
			return 0, false
		}
		usage, err := send(ctx, pages[0], storage.GetUsageAndQuota, storage.GetUsageAndQuotaParams{Origin: origin})
		if err != nil {
			return 0, false
		}
		for _, kind := range usage.UsageBreakdown {
			if kind.StorageType == storage.TypeIndexeddb {
				size += kind.Usage
			}
		}
	}
	return size, true
}
