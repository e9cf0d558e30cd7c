package browsermgr

import (
	"context"
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserd/internal/fault"
	"browserd/internal/filestore"
)

const (
	maxDownloads        = 100
	maxRunningDownloads = 20
	// weighEvery is how often a running download is held against the store's limits.
	weighEvery = 50 * time.Millisecond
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

func (s *session) onDownload(raw playwright.Download) {
	c, page := s.context, s.pageOf(raw.Page())
	d := &Download{Name: filestore.CleanName(raw.SuggestedFilename()), Running: true, tab: page.TabID()}
	if page != nil {
		d.opener = page.opener.TabID()
	}
	admitted, dropped := c.Downloads.begin(d)
	s.downloadAt.Store(time.Now().UnixNano())
	for _, other := range s.allPages() {
		if other.Popup() {
			other.closeIfSpent()
		}
	}
	if dropped {
		c.notify("The page made more than %d downloads; file.list has those that changes leave out.", maxDownloads)
	}
	go func() {
		file, err := filestore.File{}, error(downloadFailed("the context has too many downloads running"))
		if admitted {
			file, err = s.store(raw, d.Name)
		}
		c.Downloads.end(d, file, err)
		c.Changed.Ring()
		if err != nil {
			_, _ = within(context.Background(), s.life, func() (struct{}, error) { return struct{}{}, errors.Join(raw.Cancel(), raw.Delete()) }, nil)
		}
	}()
}

// closeIfSpent closes a pop-up that was opened only to become a download, as a browser with windows does.
// Such a page is reported with no address, just before or after its download.
func (p *Page) closeIfSpent() bool {
	if p.State().URL != "" || time.Since(time.Unix(0, p.session.downloadAt.Load())) > downloadPatience {
		return false
	}
	if tab := p.tab.Load(); tab != nil {
		tab.remove()
	}
	go p.close(context.Background(), fault.New(fault.NoPage, "the tab became a download and was closed").WithHint("file.list shows the file."))
	return true
}

func downloadFailed(reason string) *fault.Error {
	return fault.New(fault.NavigationFailed, "the download failed: %s", reason).WithHint("network.list shows what the server answered. Start it again if it is still wanted.")
}

// store waits for a download and moves it into the file store. It gives up on one that outgrows the store.
func (s *session) store(raw playwright.Download, name string) (filestore.File, error) {
	c, path := s.context, pathOf(raw)
	ticker := time.NewTicker(weighEvery)
	defer ticker.Stop()
	ended := start(func() (struct{}, error) { return struct{}{}, raw.Failure() })
	for weighed := int64(0); ; {
		select {
		case <-ticker.C:
			c.heardAt.Store(time.Now().UnixNano())
			if size := partialSize(path); size > weighed {
				if err := c.manager.files.Fits(c.Owner, size); err != nil {
					return filestore.File{}, err
				}
				weighed = size
			}
		case <-s.life.done:
			return filestore.File{}, downloadFailed("its context was closed, fell asleep or crashed")
		case got := <-ended:
			switch {
			case got.err != nil && mentions(got.err, "acceptDownloads"):
				return filestore.File{}, fault.New(fault.Forbidden, "the context does not accept downloads").WithHint("Use a context without accept_downloads: false.")
			case got.err != nil:
				return filestore.File{}, downloadFailed(Reason(got.err))
			case c.manager.cfg.BrowserEndpoint != "":
				return s.fetchRemote(raw, name)
			}
			return c.manager.files.Move(c.Owner, name, path)
		}
	}
}

// fetchRemote stores a download of a browser that we did not launch.
func (s *session) fetchRemote(raw playwright.Download, name string) (file filestore.File, err error) {
	err = s.withTempFile(nil, func(path string) error {
		if _, err := within(context.Background(), s.life, func() (struct{}, error) { return struct{}{}, errors.Join(raw.SaveAs(path), raw.Delete()) }, nil); err != nil {
			return downloadFailed("the browser at browser_endpoint did not hand it over")
		}
		file, err = s.context.manager.files.Move(s.context.Owner, name, path)
		return err
	})
	return file, err
}

// pathOf returns where the browser writes a download. The library tells only once it has ended, which is too late
// to stop a large one, and DevTools reports no progress to the opener of a tab that turns into a download.
func pathOf(raw playwright.Download) string {
	initializer := reflect.ValueOf(raw).Elem().FieldByName("artifact").Elem().FieldByName("initializer")
	return initializer.MapIndex(reflect.ValueOf("absolutePath")).Elem().String()
}

func partialSize(path string) (size int64) {
	for _, ending := range []string{"", ".crdownload", ".part"} {
		if info, err := os.Stat(path + ending); err == nil {
			size = max(size, info.Size())
		}
	}
	return size
}

// notePDF remembers that a page's next document is a PDF, which a browser with a viewer shows and does not save.
func (s *session) notePDF(response playwright.Response) {
	request := response.Request()
	if !request.IsNavigationRequest() || request.Frame() == nil || request.Frame().ParentFrame() != nil {
		return
	}
	if strings.HasPrefix(strings.ToLower(response.Headers()["content-type"]), "application/pdf") {
		s.lastPDF.Store(new(response.URL()))
	}
}

// saveIfPDF downloads the document that the page has arrived at, if a viewer shows it.
func (p *Page) saveIfPDF(url string) {
	address, _, _ := strings.Cut(url, "#")
	pdf := p.session.lastPDF.Load()
	if pdf == nil || *pdf != address || !p.session.lastPDF.CompareAndSwap(pdf, nil) || p.restoring.Load() {
		return
	}
	posted := false
	p.update(func(state *State) {
		if posted = p.postedTo != ""; !posted {
			state.DownloadSigns++
		}
	})
	if posted {
		p.context.notify("The tab shows a PDF that answered a form. It was not stored, since that would send the form again; network.replay can.")
		return
	}
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), p.context.manager.cfg.DefaultTimeout.Duration())
		defer cancel()
		if p.attached(ctx) == nil {
			_ = p.main.Call(ctx, "saveDocument", nil, nil) // A tab that has moved on has nothing to save.
		}
	}()
}

// downloadPatience is how long after its first sign a download may take to be reported.
const downloadPatience = 5 * time.Second

// awaitDownload waits for the download that a navigation turned into to begin, and returns the status of its request.
func (p *Page) awaitDownload(ctx context.Context, download, request int) (status int, err error) {
	waiting, cancel := context.WithTimeout(ctx, downloadPatience)
	defer cancel()
	c := p.context
	if !c.Changed.Until(waiting, func() bool { return len(c.Downloads.Since(download, p.TabID())) > 0 }) {
		return 0, downloadFailed("the browser did not begin it")
	}
	p.update(func(state *State) { state.Navigating = false })
	for _, exchange := range c.Network.Since(request) {
		if exchange.Navigation && exchange.Tab == p.TabID() {
			status = exchange.Status
		}
	}
	return status, nil
}

// FinishDownload waits for the end of the tab's first download after seq. It returns nil if there is none.
func (p *Page) FinishDownload(ctx context.Context, seq int) (*Download, error) {
	var found []Download
	ended := p.context.Changed.Until(ctx, func() bool {
		found = p.context.Downloads.Since(seq, p.TabID())
		return len(found) == 0 || !found[0].Running
	})
	if !ended {
		return nil, fault.New(fault.From(ctx.Err()).Kind, "the download was still running when the call ended").WithHint("It goes on; page.wait with download waits for it.")
	}
	if len(found) == 0 {
		return nil, nil
	}
	p.context.Downloads.pick(p.TabID(), func(d *Download) bool {
		d.told = d.told || d.seq == found[0].seq
		return false
	})
	return &found[0], found[0].failure
}

// sweepFiles removes expired files until the manager closes.
func (m *Manager) sweepFiles() {
	pace := 10 * time.Minute
	if ttl := m.cfg.FileTTL.Duration(); ttl > 0 {
		pace = min(pace, max(ttl, time.Second))
	}
	for {
		m.files.Sweep()
		select {
		case <-m.closing:
			return
		case <-time.After(pace):
		}
	}
}
