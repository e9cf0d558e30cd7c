package act

import (
	"slices"

	"browserd/browsermgr"
	"browserd/browsermgr/capture"
	"browserd/methods/internal/scope"
)

// downloads returns how many downloads the action has begun, and whether one is running or announced.
func (a *Action) downloads(state browsermgr.State) (begun int, pending bool) {
	own := a.Context.Downloads.Since(a.began.Download, a.Tab.ID)
	// One download may give several signs.
	announced := max(a.downloadsAsked, min(state.DownloadSigns-a.began.state.DownloadSigns, 1))
	return len(own), len(own) < announced || slices.ContainsFunc(own, running)
}

// becameDownload reports whether the browser took an answer away from its frame, as it does with a
// file to save.
func becameDownload(exchange capture.Exchange) bool {
	return exchange.Type == "document" && exchange.Status == 200 && exchange.Failure != ""
}

func (c *Changes) addDownloads(s *scope.Scope) {
	if c.Downloads = s.Context.Downloads.TakeNews(s.Tab.ID); slices.ContainsFunc(c.Downloads, running) {
		s.Call.Notice("A download is still running. Its file_id comes with a later result; page.wait with download waits for it.")
	}
}

func running(d browsermgr.Download) bool { return d.Running }
