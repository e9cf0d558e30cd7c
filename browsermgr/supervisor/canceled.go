package supervisor

import (
	"path/filepath"
	"sync"

	"github.com/chromedp/cdproto/browser"

	"browserd/browsermgr/cdp"
)

// keptCanceled is how many canceled downloads are remembered. Each is asked for within moments.
const keptCanceled = 256

// canceledDownloads holds Chromium's last report of each download that failed. The driver passes
// on only the word "canceled".
type canceledDownloads struct {
	mu     sync.Mutex
	latest []browser.EventDownloadProgress
}

func (c *canceledDownloads) record(event cdp.Event) {
	if progress, ok := cdp.As(event, browser.DownloadProgress); ok && progress.State == browser.DownloadProgressStateCanceled {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.latest = append(c.latest[max(len(c.latest)-keptCanceled+1, 0):], progress)
	}
}

// AnnouncedSize returns the size that a failed download was to have, or 0 if that is not known.
// path is the result of DownloadPath.
func (b *Browser) AnnouncedSize(path string) int64 {
	b.canceled.mu.Lock()
	defer b.canceled.mu.Unlock()
	for _, progress := range b.canceled.latest {
		if progress.GUID == filepath.Base(path) {
			return int64(progress.TotalBytes)
		}
	}
	return 0
}
