package live

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/domstorage"

	"browserd/browsermgr/cdp"
	"browserd/browsermgr/pagejs"
)

const (
	// A page that writes more than floodBytes or floodWrites between two checkpoints has its events
	// turned off, since they travel through the pipe that all contexts share. It is read at each
	// checkpoint instead, until its storage stops changing.
	floodBytes  = 1 << 20
	floodWrites = 500
	// storageReadTimeout keeps a busy page from holding up a checkpoint.
	storageReadTimeout = 700 * time.Millisecond
)

// storageWatch is how a page's web storage reaches the checkpoint. Chromium
// reports each write, but may miss those made just before the page leaves.
type storageWatch struct {
	// reporting is set while writes arrive as events.
	reporting atomic.Bool
	// missed is set while writes may have been made that no event reported.
	missed atomic.Bool
	// muted is set while events are turned off for a flood.
	muted         atomic.Bool
	bytes, writes atomic.Int64
}

// onStorageEvent must not block.
func (p *Page) onStorageEvent(event cdp.Event) {
	var change domstorage.EventDomStorageItemAdded // The other events have these members too, or fewer.
	if cdp.Unmarshal(event.Params, &change) != nil || change.StorageID == nil {
		return
	}
	origin, name, value := OriginOf(change.StorageID.SecurityOrigin), change.Key, change.NewValue
	storage, tab := p.session.cfg.LocalStorage, p.binding.Load()
	if !change.StorageID.IsLocalStorage {
		if tab == nil {
			return
		}
		storage = tab.SessionStorage
	}
	switch {
	case origin == "":
	case event.Method == domstorage.DomStorageItemRemoved.Method:
		storage.Remove(origin, name)
	case event.Method == domstorage.DomStorageItemsCleared.Method:
		storage.Replace(origin, nil, time.Now())
	default:
		storage.Set(origin, name, value)
	}
	watch := &p.storage
	flood := watch.bytes.Add(int64(len(value))) > floodBytes || watch.writes.Add(1) > floodWrites
	if flood && watch.reporting.CompareAndSwap(true, false) {
		p.session.origins.unreported.Store(true)
		go func() {
			_, _ = send(context.Background(), p, domstorage.Disable, noParams)
			watch.muted.Store(true)
		}()
	}
}

// resumeStorageEvents undoes the muting of a flood. It does not block.
func (p *Page) resumeStorageEvents() {
	watch := &p.storage
	if !watch.muted.CompareAndSwap(true, false) {
		return
	}
	go func() {
		if _, err := send(context.Background(), p, domstorage.Enable, noParams); err != nil {
			watch.muted.Store(true)
			return
		}
		watch.missed.Store(true)
		watch.reporting.Store(true)
	}()
}

// ReadStalePages copies the web storage of the pages whose writes may not all have been reported.
// It also restarts the counts by which a flood is detected.
func (s *Session) ReadStalePages(ctx context.Context) {
	var reads sync.WaitGroup
	defer reads.Wait()
	for _, page := range s.allPages() {
		watch, state := &page.storage, page.State()
		watch.bytes.Store(0)
		watch.writes.Store(0)
		stale := !watch.reporting.Load() || watch.missed.Load()
		if stale && OriginOf(state.URL) != "" && page.Blocked() == nil && !state.Navigating {
			reads.Go(func() { page.readStorage(ctx) })
		}
	}
}

func (p *Page) readStorage(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, storageReadTimeout)
	defer cancel()
	asOf, tab := time.Now(), p.binding.Load()
	if tab == nil || p.AwaitReady(ctx) != nil {
		return
	}
	missed := p.storage.missed.Swap(false)
	read, err := pagejs.WebStorage.Call(ctx, p.main, nil)
	if err != nil {
		p.storage.missed.CompareAndSwap(false, missed)
		return
	}
	if read.Local == nil {
		return
	}
	local := p.session.cfg.LocalStorage.Replace(read.Origin, read.Local, asOf)
	if session := tab.SessionStorage.Replace(read.Origin, read.Session, asOf); !local && !session {
		p.resumeStorageEvents()
	}
}
