package browsermgr

import (
	"context"
	"strings"

	"github.com/mxschmitt/playwright-go"
)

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
