package live

import (
	"context"
	"regexp"
	"strings"
)

// Gesture is one input of a person at the live view. No part of it may be logged.
type Gesture struct {
	// Kind is move, down, up, wheel, key, text, back or reload.
	Kind   string  `json:"kind"`
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	DeltaX float64 `json:"deltaX"`
	DeltaY float64 `json:"deltaY"`
	Button string  `json:"button"`
	Count  int     `json:"count"`
	// Text is the text to insert, or the chord to press, as in Control+a.
	Text string `json:"text"`
}

// pressable matches the chords that cannot fail half-way and leave a modifier held.
var pressable = regexp.MustCompile(`^((ControlOrMeta|Alt|Shift)\+)*` +
	`([ -~]|Enter|Tab|Escape|Backspace|Delete|Insert|Home|End|Page(Up|Down)|Arrow(Up|Down|Left|Right)|F([1-9]|1[0-2]))$`)

// Perform passes a person's input to the page.
func (p *Page) Perform(ctx context.Context, g Gesture) error {
	button, count := "left", min(max(g.Count, 1), 3)
	if g.Button == "right" || g.Button == "middle" {
		button = g.Button
	}
	switch {
	case g.Kind == "back" || g.Kind == "reload":
		_, err := p.History(ctx, g.Kind, "commit")
		return err
	case g.Kind == "key" && pressable.MatchString(g.Text):
		return p.KeyPress(ctx, g.Text)
	case g.Kind == "text":
		return p.InsertText(ctx, strings.ReplaceAll(g.Text, "\r\n", "\n"))
	case g.Kind == "move":
		return p.MouseMove(ctx, g.X, g.Y)
	case g.Kind == "down":
		return p.MouseDown(ctx, button, count)
	case g.Kind == "up":
		return p.MouseUp(ctx, button, count)
	case g.Kind == "wheel":
		return p.MouseWheel(ctx, g.DeltaX, g.DeltaY)
	}
	return p.Blocked()
}
