package browsermgr

import (
	"context"
	"errors"
	"os"
	"reflect"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserd/internal/apart"
	"browserd/internal/fault"
	"browserd/internal/filestore"
)

// weighEvery is how often a running download is held against the store's limits.
const weighEvery = 50 * time.Millisecond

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
	ended := apart.Start(func() (struct{}, error) { return struct{}{}, raw.Failure() })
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
			case got.Err != nil && mentions(got.Err, "acceptDownloads"):
				return filestore.File{}, fault.New(fault.Forbidden, "the context does not accept downloads").WithHint("Use a context without accept_downloads: false.")
			case got.Err != nil:
				return filestore.File{}, downloadFailed(Reason(got.Err))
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
