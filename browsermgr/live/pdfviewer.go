package live

import (
	"context"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"browserd/browsermgr/pagejs"
)

// notePDF records that a page's next document is a PDF. A browser with a viewer would show it
// without saving it.
func (s *Session) notePDF(response playwright.Response) {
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
		p.session.host.Notify("The tab shows a PDF that answered a form. " +
			"It was not stored, since that would send the form again; network.replay can.")
		return
	}
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), p.session.cfg.BackgroundTimeout)
		defer cancel()
		if p.AwaitReady(ctx) == nil {
			_ = pagejs.SaveDocument.Run(ctx, p.main, nil) // A tab that has moved on has nothing to save.
		}
	}()
}
