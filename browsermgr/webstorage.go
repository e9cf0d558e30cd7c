package browsermgr

import (
	"context"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// A page that writes more than floodBytes or floodWrites between two checkpoints is read at each checkpoint instead,
	// since its events travel through the one pipe that every context uses.
	floodBytes  = 1 << 20
	floodWrites = 500
	// readPatience keeps a busy page from holding a checkpoint up.
	readPatience = 250 * time.Millisecond
)

// storageWatch is how a page's web storage reaches the checkpoint. Chromium
// reports each write, even one made just before the page leaves.
type storageWatch struct {
	// reporting is set while writes arrive as events.
	reporting atomic.Bool
	// missed is set while writes may have been made that no event told of.
	missed        atomic.Bool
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
		go p.command(context.Background(), "DOMStorage.disable")
	}
}

func (p *Page) needsStorageRead() bool {
	p.storage.bytes.Store(0)
	p.storage.writes.Store(0)
	return (!p.storage.reporting.Load() || p.storage.missed.Load()) && originOf(p.State().URL) != "" && p.Blocked() == nil && !p.State().Navigating
}

func (p *Page) readStorage(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, readPatience)
	defer cancel()
	var read struct {
		Origin         string
		Local, Session map[string]string
	}
	asOf, tab := time.Now(), p.tab.Load()
	if tab == nil || p.attached(ctx) != nil || p.main.Call(ctx, "webStorage", nil, &read) != nil || read.Local == nil {
		return
	}
	p.storage.missed.Store(false)
	p.context.jar.Local.Replace(read.Origin, read.Local, asOf)
	tab.storage.Replace(read.Origin, read.Session, asOf)
}

// originOf returns "" for an address that has no storage of its own.
func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(parsed.Scheme, "http") || parsed.Host == "" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}
