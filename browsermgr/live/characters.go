package live

import (
	"context"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
)

// CanTypeCharacter reports whether TypeCharacter works for that text in this browser.
func (p *Page) CanTypeCharacter(character string) bool {
	return p.Chromium() && utf8.RuneCountInString(character) <= 1
}

// TypeCharacter presses and releases a key for a character that the US layout lacks.
func (p *Page) TypeCharacter(ctx context.Context, character string) error {
	_, err := send(ctx, p, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: character, Text: character})
	if err == nil {
		_, err = send(ctx, p, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyUp, Key: character})
	}
	return err
}
