package live

import (
	"context"
	"encoding/base64"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserd/browsermgr/options"
)

// restoreTimeout is how long a page has to take back what was set for a screenshot.
const restoreTimeout = time.Second

// Rect is an area in CSS pixels.
type Rect struct{ X, Y, Width, Height float64 }

// Display is the screen as a page sees it.
type Display struct {
	Window, Screen options.Size
	PixelRatio     float64
	Orientation    struct {
		Type  string `json:"type"`
		Angle int    `json:"angle"`
	}
}

// ScreenshotOptions says what a screenshot shows, and in which form.
type ScreenshotOptions struct {
	Display Display
	// Clip is a part of the document in CSS pixels, to be drawn at Scale image pixels for each. Nil is the viewport as it is.
	Clip  *Rect
	Scale float64
	// BeyondViewport is set if the clip does not lie within the viewport.
	BeyondViewport bool
	Type           string
	Quality        *int
	Transparent    bool
}

// Screenshot returns an encoded image. Only Chromium heeds Scale: other browsers draw at the device's.
func (p *Page) Screenshot(ctx context.Context, e ScreenshotOptions) ([]byte, error) {
	if e.Transparent && p.session.browser.BiDi {
		return nil, Unsupported("omit_background")
	}
	if !p.Chromium() {
		return await(ctx, p, func() ([]byte, error) {
			return p.raw.Screenshot(playwright.PageScreenshotOptions{
				FullPage: new(e.Clip != nil), Clip: (*playwright.Rect)(e.Clip), Type: new(playwright.ScreenshotType(e.Type)), Quality: e.Quality,
				OmitBackground: &e.Transparent, Caret: playwright.ScreenshotCaretInitial, Timeout: driverTimeout(ctx),
			})
		})
	}
	if err := p.mirrorDisplay(ctx, e); err != nil {
		return nil, err
	}
	params := map[string]any{"format": e.Type, "optimizeForSpeed": true, "captureBeyondViewport": e.BeyondViewport}
	if e.Quality != nil {
		params["quality"] = *e.Quality
	}
	if e.Clip != nil {
		params["clip"] = map[string]any{"x": e.Clip.X, "y": e.Clip.Y, "width": e.Clip.Width, "height": e.Clip.Height, "scale": e.Scale / e.Display.PixelRatio}
	}
	if e.Transparent {
		const background = "Emulation.setDefaultBackgroundColorOverride"
		defer p.restore(ctx, background, nil)
		if err := p.Send(ctx, background, map[string]any{"color": map[string]any{"r": 0, "g": 0, "b": 0, "a": 0}}, nil); err != nil {
			return nil, err
		}
	}
	if touch := p.session.initial.HasTouch; e.BeyondViewport && touch != nil && *touch {
		// Drawing beyond the viewport resets the page's preferences, its touch screen among them.
		defer p.restore(ctx, "Emulation.setTouchEmulationEnabled", map[string]any{"enabled": true})
	}
	var reply map[string]any
	if err := p.Send(ctx, "Page.captureScreenshot", params, &reply); err != nil {
		return nil, err
	}
	encoded, _ := reply["data"].(string)
	return base64.StdEncoding.DecodeString(encoded)
}

func (p *Page) restore(ctx context.Context, method string, params map[string]any) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), restoreTimeout)
	defer cancel()
	_ = p.Send(ctx, method, params, nil) // The screenshot stands, whatever has become of the page since.
}

// mirroredDisplay is the display that our DevTools session was last told of.
type mirroredDisplay struct{ Display }

// mirrorDisplay tells our DevTools session of the display that Playwright's emulates.
// Chromium draws a clip or a dense screen by the calling session's emulation, and
// afterwards leaves the page with that one, which would otherwise be none.
// The session applies it again when the page changes process, so whatever resizes
// a page must bring it up to date too.
func (p *Page) mirrorDisplay(ctx context.Context, e ScreenshotOptions) error {
	display, mirrored := e.Display, PageLocal[mirroredDisplay](p)
	current := p.session.Options()
	mobile := options.IsSet(current.IsMobile)
	if mobile {
		display.Window = *current.Viewport // A phone's page sees a window as wide as its content.
	}
	needless := mirrored.Display == Display{} && e.Clip == nil && display.PixelRatio == 1
	if needless || mirrored.Display == display {
		return nil
	}
	err := p.Send(ctx, "Emulation.setDeviceMetricsOverride", map[string]any{
		"mobile": mobile, "width": display.Window.Width, "height": display.Window.Height, "deviceScaleFactor": display.PixelRatio,
		"screenWidth": display.Screen.Width, "screenHeight": display.Screen.Height, "dontSetVisibleSize": true,
		"screenOrientation": map[string]any{"type": display.Orientation.Type, "angle": display.Orientation.Angle},
	}, nil)
	if err == nil {
		mirrored.Display = display
	}
	return err
}
