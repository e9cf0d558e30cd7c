package browsermgr

import (
	"context"
	"regexp"
	"strings"

	"github.com/mxschmitt/playwright-go"
)

// Gesture is one input of a person at the live view. Nothing of it may be logged.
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

// pressable are the chords that cannot fail half-way and leave a modifier held.
var pressable = regexp.MustCompile(`^((ControlOrMeta|Alt|Shift)\+)*([ -~]|Enter|Tab|Escape|Backspace|Delete|Insert|Home|End|Page(Up|Down)|Arrow(Up|Down|Left|Right)|F([1-9]|1[0-2]))$`)

// Perform passes a person's input to the page.
func (p *Page) Perform(ctx context.Context, g Gesture) error {
	if g.Kind == "back" || g.Kind == "reload" {
		_, err := p.History(ctx, g.Kind, "commit")
		return err
	}
	button := playwright.MouseButtonLeft
	if g.Button == "right" || g.Button == "middle" {
		button = new(playwright.MouseButton(g.Button))
	}
	count := min(max(g.Count, 1), 3)
	return p.Do(ctx, func(page playwright.Page) error {
		mouse := page.Mouse()
		switch {
		case g.Kind == "key" && pressable.MatchString(g.Text):
			return page.Keyboard().Press(g.Text)
		case g.Kind == "text":
			return page.Keyboard().InsertText(strings.ReplaceAll(g.Text, "\r\n", "\n"))
		case g.Kind == "move":
			return mouse.Move(g.X, g.Y)
		case g.Kind == "down":
			return mouse.Down(playwright.MouseDownOptions{Button: button, ClickCount: &count})
		case g.Kind == "up":
			return mouse.Up(playwright.MouseUpOptions{Button: button, ClickCount: &count})
		case g.Kind == "wheel":
			return mouse.Wheel(g.DeltaX, g.DeltaY)
		}
		return nil
	})
}
