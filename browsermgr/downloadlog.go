package browsermgr

import (
	"slices"
	"sync"

	"browserd/internal/fault"
	"browserd/internal/filestore"
)

const (
	maxDownloads        = 100
	maxRunningDownloads = 20
)

// Download is a file that a page has begun to save.
type Download struct {
	FileID  string `json:"file_id,omitempty"`
	Name    string `json:"name"`
	Size    *int64 `json:"size,omitempty"`
	Running bool   `json:"running,omitempty"`
	Error   string `json:"error,omitempty"`

	failure error
	seq     int
	// tab is where it began, and opener the tab that opened that one.
	tab, opener string
	// told is set while the caller knows of it as it stands.
	told bool
}

// Failure returns why the download was not stored, or nil.
func (d Download) Failure() error { return d.failure }

func (d *Download) belongsTo(tab string) bool { return d.tab == tab || d.opener == tab || d.tab == "" }

// Downloads is the log of a context's latest downloads. It is safe for concurrent use.
type Downloads struct {
	mu      sync.Mutex
	log     []*Download
	last    int
	running int
}

// Last returns the sequence number of the newest download.
func (l *Downloads) Last() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.last
}

// Since returns the downloads after seq of a tab and its pop-ups.
func (l *Downloads) Since(seq int, tab string) []Download {
	return l.pick(tab, func(d *Download) bool { return d.seq > seq })
}

// Awaited is Since, with the earlier downloads that are running or whose end the caller has not been told of.
func (l *Downloads) Awaited(seq int, tab string) []Download {
	return l.pick(tab, func(d *Download) bool { return d.seq > seq || d.Running || !d.told })
}

// TakeNews returns the tab's downloads that have begun or ended since the caller was last told.
func (l *Downloads) TakeNews(tab string) []Download {
	return l.pick(tab, func(d *Download) bool {
		news := !d.told
		d.told = true
		return news
	})
}

func (l *Downloads) pick(tab string, wanted func(*Download) bool) (picked []Download) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, d := range l.log {
		if d.belongsTo(tab) && wanted(d) {
			picked = append(picked, *d)
		}
	}
	return picked
}

// begin reports whether the download may run, and whether an untold one was dropped from the log for it.
func (l *Downloads) begin(d *Download) (admitted, dropped bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.last, l.running = l.last+1, l.running+1
	d.seq, l.log = l.last, append(l.log, d)
	if len(l.log) > maxDownloads {
		oldest := max(slices.IndexFunc(l.log, func(old *Download) bool { return !old.Running }), 0)
		dropped = !l.log[oldest].told
		l.log = slices.Delete(l.log, oldest, oldest+1)
	}
	return l.running <= maxRunningDownloads, dropped
}

func (l *Downloads) end(d *Download, file filestore.File, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.running--
	if d.Running, d.told, d.failure = false, false, err; err != nil {
		d.Error = fault.From(err).Message
	} else {
		d.FileID, d.Size = file.ID, &file.Size
	}
}
