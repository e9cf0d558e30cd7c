package browsermgr

import (
	"context"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// A page that writes more than floodBytes or floodWrites between two checkpoints is read at each checkpoint instead
	// until it is calm, since its events travel through the one pipe that every context uses.
	floodBytes  = 1 << 20
	floodWrites = 500
	// readPatience keeps a busy page from holding a checkpoint up.
	readPatience = 700 * time.Millisecond
)

// storageWatch is how a page's web storage reaches the checkpoint. Chromium
// reports each write, but may miss those made just before the page leaves.
type storageWatch struct {
	// reporting is set while writes arrive as events.
	reporting atomic.Bool
	// missed is set while writes may have been made that no event told of.
	missed atomic.Bool
	// muted is set while events are turned off for a flood.
	muted         atomic.Bool
	bytes, writes atomic.Int64
}

// onStorageEvent runs on the event goroutine.
func (p *Page) onStorageEvent(method string, params map[string]any) {
	id, _ := params["storageId"].(map[string]any)
	origin, _ := id["securityOrigin"].(string)
	name, _ := params["key"].(string)
	value, _ := params["newValue"].(string)
	origin = originOf(origin)
	storage, tab := &p.context.jar.Local, p.tab.Load()
	if id["isLocalStorage"] != true {
		if tab == nil {
			return
		}
		storage = &tab.storage
	}
	switch {
	case origin == "":
	case method == "DOMStorage.domStorageItemRemoved":
		storage.Remove(origin, name)
	case method == "DOMStorage.domStorageItemsCleared":
		storage.Replace(origin, nil, time.Now())
	default:
		storage.Set(origin, name, value)
	}
	watch := &p.storage
	if (watch.bytes.Add(int64(len(value))) > floodBytes || watch.writes.Add(1) > floodWrites) && watch.reporting.CompareAndSwap(true, false) {
		p.session.unreported.Store(true)
		go func() {
			_ = p.Send(context.Background(), "DOMStorage.disable", nil, nil)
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
		if p.Send(context.Background(), "DOMStorage.enable", nil, nil) != nil {
			watch.muted.Store(true)
			return
		}
		watch.missed.Store(true)
		watch.reporting.Store(true)
	}()
}

func (p *Page) needsStorageRead() bool {
	p.storage.bytes.Store(0)
	p.storage.writes.Store(0)
	return (!p.storage.reporting.Load() || p.storage.missed.Load()) && originOf(p.State().URL) != "" && p.Blocked() == nil && !p.State().Navigating
}

// storageRead is the reply of the runtime's webStorage.
type storageRead struct {
	Origin         string
	Local, Session map[string]string
}

func (p *Page) readStorage(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, readPatience)
	defer cancel()
	var read storageRead
	asOf, tab := time.Now(), p.tab.Load()
	if tab == nil || p.attached(ctx) != nil {
		return
	}
	missed := p.storage.missed.Swap(false)
	if p.main.Call(ctx, "webStorage", nil, &read) != nil {
		p.storage.missed.CompareAndSwap(false, missed)
		return
	}
	if read.Local == nil {
		return
	}
	local := p.context.jar.Local.Replace(read.Origin, read.Local, asOf)
	if session := tab.storage.Replace(read.Origin, read.Session, asOf); !local && !session {
		p.resumeStorageEvents()
	}
}

// originOf returns "" for an address that has no storage of its own.
func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(parsed.Scheme, "http") || parsed.Host == "" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}
