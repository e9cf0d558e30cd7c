package live

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/input"

	"browserd/browsermgr/cdp"
	"browserd/browsermgr/pagejs"
	"browserd/internal/fault"
)

// The browser has one clipboard for all contexts, and it may be a person's own. So a clipboard key
// never reaches the browser's key bindings: the page gets the key, and the runtime then does the
// key's work on the context's clipboard. The one exception is a paste while the session has borrowed
// the browser's clipboard, which makes the event trusted. See [supervisor.Clipboard].

// Paste pastes content where the focus is, and leaves the context's clipboard as it was. It reports
// false if the page cancelled the key, so that no paste event followed.
func (p *Page) Paste(ctx context.Context, content ClipboardContent) (pasted bool, err error) {
	if err := checkClipboardSize(content); err != nil {
		return false, err
	}
	return p.paste(ctx, clipboardChord{key: pasteKey}, content)
}

func (p *Page) pressClipboardChord(ctx context.Context, chord clipboardChord) error {
	if chord.operation == pasteOperation || chord.operation == plainPasteOperation {
		content := p.session.cfg.Clipboard.Get()
		if text, found := content[PlainText]; found && chord.operation == plainPasteOperation {
			content = ClipboardContent{PlainText: text}
		}
		_, err := p.paste(ctx, chord, content)
		return err
	}
	return p.withChord(ctx, chord, nil, func(outcome pagejs.KeyOutcome) error {
		if outcome.Cancelled || chord.operation == noOperation {
			return nil
		}
		return p.copy(ctx, chord.operation == cutOperation)
	})
}

func (p *Page) copy(ctx context.Context, cut bool) error {
	document, err := p.focusedDocument(ctx)
	if err != nil {
		return err
	}
	copied, err := pagejs.CopyContent.Call(ctx, document, pagejs.CopyArgs{Cut: cut, MaxLength: pagejs.MaxClipboardLength})
	switch {
	case fault.Is(err, fault.DialogOpen):
		p.session.host.Notify("A dialog opened during the copy, so the clipboard is as it was.")
	case copied.TooLong:
		return clipboardTooLarge()
	case copied.Secret:
		p.session.host.Notify("Nothing was copied, because the field holds a password or a secret.")
	case len(copied.Content) > 0:
		return p.session.cfg.Clipboard.Set(copied.Content)
	}
	return err
}

func (p *Page) paste(ctx context.Context, chord clipboardChord, content ClipboardContent) (pasted bool, err error) {
	err = p.withChord(ctx, chord, content, func(outcome pagejs.KeyOutcome) error {
		if pasted = !outcome.Cancelled; !pasted || outcome.Pasted && !outcome.Wrong {
			return nil
		}
		document, err := p.focusedDocument(ctx)
		if err != nil {
			return err
		}
		return pagejs.PasteContent.Run(ctx, document, pagejs.PasteArgs{Content: content})
	})
	return pasted, err
}

// withChord holds a chord down while work runs. If toPaste has content, the browser itself pastes it where that is safe.
func (p *Page) withChord(ctx context.Context, chord clipboardChord, toPaste ClipboardContent, work func(pagejs.KeyOutcome) error) error {
	if !p.Chromium() { // No key can be kept from the other browsers' bindings, so none is sent.
		return work(pagejs.KeyOutcome{})
	}
	document, err := p.focusedDocument(ctx)
	if err != nil {
		return err
	}
	checked, err := pagejs.WatchClipboardKey.Call(ctx, document, pagejs.WatchClipboardKeyArgs{Code: chord.key.code, Content: toPaste})
	if err != nil {
		return err
	}
	var giveBack func(finished bool)
	if checked && len(toPaste) > 0 && p.session.cfg.PrivateClipboard {
		giveBack = p.session.browser.Clipboard.Borrow(ctx, p.session.browser, p.session, pagejs.LoadClipboard, toPaste)
	}
	borrowed, command := giveBack != nil, idleCommand
	if borrowed {
		command = "paste"
	}
	release, err := p.holdChord(ctx, chord, command)
	defer release()
	var outcome pagejs.KeyOutcome
	if err == nil {
		outcome, err = pagejs.ClipboardKeyOutcome.Call(ctx, document, nil)
	}
	if borrowed {
		// The document answers only between events, so a key that it has seen can paste nothing more.
		giveBack(err == nil && (outcome.Seen || outcome.Pasted))
		outcome.Pasted = true // It may have gone to a listener or a frame that the runtime does not hear.
	}
	switch {
	case fault.Is(err, fault.StaleRef): // The page answered the key by leaving.
		return work(pagejs.KeyOutcome{Cancelled: !borrowed, Pasted: borrowed})
	case err != nil:
		return err
	}
	return work(outcome)
}

// idleCommand is an editing command that always succeeds and, having no value, changes nothing.
const idleCommand = "defaultParagraphSeparator"

// holdChord presses the keys of a chord. Chromium runs the editing command in place of the one that
// it binds to them, provided that it succeeds. The caller must call release even after an error.
func (p *Page) holdChord(ctx context.Context, chord clipboardChord, command string) (release func(), err error) {
	var releases []input.DispatchKeyEventParams
	release = func() {
		for _, event := range slices.Backward(releases) {
			if p.usable(ctx) == nil {
				_, _ = send(ctx, p, input.DispatchKeyEvent, event) // It has been sent even if this fails.
			} else {
				cdp.Post(p.topSession(), input.DispatchKeyEvent, event)
			}
		}
	}
	var held int64
	for _, k := range append(slices.Clone(chord.modifiers), chord.key) {
		event := input.DispatchKeyEventParams{
			Type: input.DispatchKeyEventTypeKeyUp, Modifiers: held, Key: k.name, Code: k.code, WindowsVirtualKeyCode: k.keyCode,
		}
		if k.bit != 0 {
			event.Location = 1
		}
		releases = append(releases, event)
		held |= k.bit
		event.Type, event.Modifiers = input.DispatchKeyEventTypeRawKeyDown, held
		if k == chord.key {
			event.Commands = []string{command}
		}
		if _, err := send(ctx, p, input.DispatchKeyEvent, event); err != nil {
			return release, err
		}
	}
	return release, nil
}

// focusedDocument returns the document that keys go to.
func (p *Page) focusedDocument(ctx context.Context) (Node, error) {
	for frame := p.main; ; {
		document, focused, err := pagejs.Query(ctx, frame, pagejs.FindFocused, nil)
		if err != nil || !focused.Frame {
			return document, err
		}
		frame = document.With(focused.ID).Inside()
	}
}

// checkButton refuses the middle button where it could paste what a person or another context has selected.
// The Chromium that the service starts has no such paste.
func (p *Page) checkButton(button string) error {
	if button != "middle" || p.Chromium() && !p.session.cfg.Remote {
		return nil
	}
	return fault.New(fault.Unsupported, "the middle button needs a Chromium that the service started, "+
		"since elsewhere it pastes the system's selection").WithHint("Click with the modifier ControlOrMeta to open a link in a new tab.")
}
