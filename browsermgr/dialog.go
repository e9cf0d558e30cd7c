package browsermgr

import (
	"context"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserd/internal/fault"
	"browserd/internal/text"
)

// sharedDialogPatience is how long a page may be silent before the dialog of its
// pop-up or opener is blamed. Such pages often share a process, and then a dialog stops both.
const sharedDialogPatience = 500 * time.Millisecond

const maxDialogChars = 2000

// Dialog is an alert, confirm, prompt or beforeunload dialog that waits for an answer.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Default string `json:"default_value,omitempty"`
}

func (s *session) onDialog(dialog playwright.Dialog) {
	page := s.pageOf(dialog.Page())
	if page == nil {
		// A pop-up that opens a dialog before it is a page can be reached by no call, and never becomes one until it is answered.
		s.context.notify("A pop-up opened a dialog before it could be listed as a tab; the dialog was dismissed.")
		go sweepAside(dialog)
		return
	}
	page.mu.Lock()
	defer page.mu.Unlock()
	if page.dismissers > 0 {
		go sweepAside(dialog)
	} else {
		page.dialog = dialog
	}
}

// sweepAside gives the answer that lets a script go on. The dialog may be gone by then, which is as good.
func sweepAside(dialog playwright.Dialog) {
	if dialog.Type() == "beforeunload" {
		_ = dialog.Accept()
	} else {
		_ = dialog.Dismiss()
	}
}

func (p *Page) forgetDialog(dialog playwright.Dialog) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.dialog == dialog {
		p.dialog = nil
	}
}

// Dialog returns the page's open dialog, or nil.
func (p *Page) Dialog() *Dialog {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.dialog == nil {
		return nil
	}
	return &Dialog{
		Type: p.dialog.Type(), Message: text.Clip(text.Clean(p.dialog.Message()), maxDialogChars),
		Default: text.Clip(text.Clean(p.dialog.DefaultValue()), maxDialogChars),
	}
}

func (p *Page) relativeWithDialog() *Page {
	for _, other := range p.session.allPages() {
		if other != p && other.family() == p.family() && !other.life.over() && other.Dialog() != nil {
			return other
		}
	}
	return nil
}

// family returns the page from which this one descends by pop-ups.
func (p *Page) family() *Page {
	for p.opener != nil {
		p = p.opener
	}
	return p
}

// AnswerDialog accepts or dismisses the open dialog. A prompt that is accepted without a reply gets its default.
func (p *Page) AnswerDialog(ctx context.Context, accept bool, reply *string) error {
	p.mu.Lock()
	dialog := p.dialog
	p.dialog = nil
	p.mu.Unlock()
	noDialog := fault.New(fault.NotFound, "tab %s has no open dialog", p.TabID()).
		WithHint("dialog.handle answers alert, confirm, prompt and beforeunload; a dialog drawn by the page is used with element.click.")
	if dialog == nil {
		return noDialog
	}
	defer p.context.Changed.Ring()
	_, err := within(ctx, p.life, func() (struct{}, error) {
		switch {
		case !accept:
			return struct{}{}, dialog.Dismiss()
		case reply == nil:
			return struct{}{}, dialog.Accept(dialog.DefaultValue())
		}
		return struct{}{}, dialog.Accept(*reply)
	}, nil)
	if !accept && dialog.Type() == "beforeunload" {
		p.update(func(state *State) { state.Navigating = false })
	}
	if Refused(err) {
		return noDialog
	}
	return err
}

// DismissDialogs sweeps the open dialog and every new one aside until stop is called.
func (p *Page) DismissDialogs() (stop func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dismissers++
	if p.dialog != nil {
		go sweepAside(p.dialog)
		p.dialog = nil
	}
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.dismissers--
	}
}
