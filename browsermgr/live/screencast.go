package live

import (
	"context"
	"encoding/base64"
	"time"

	"github.com/mxschmitt/playwright-go"
)

const (
	castQuality = 70
	castMaxSide = 1920
	// castPace caps the frames of a page that animates, which travel through the pipe that every context uses.
	castPace = 40 * time.Millisecond
	// castRefresh is the silence after which a picture is asked for anew, if the browser may have dropped the last one.
	castRefresh = 80 * time.Millisecond
	pollPace    = 300 * time.Millisecond
)

// Picture is a JPEG of a viewport that is Width by Height CSS pixels.
type Picture struct {
	JPEG          []byte
	Width, Height int
}

type castFrame struct {
	Data      string
	SessionID int
	Metadata  struct{ DeviceWidth, DeviceHeight float64 }
}

// Screencast calls show with the page's picture whenever that changes, until ctx or the page ends.
// The browser makes no picture while show blocks, so a slow viewer gets fewer and costs less.
func (p *Page) Screencast(ctx context.Context, show func(Picture) error) error {
	if !p.Chromium() {
		return p.pollPictures(ctx, show)
	}
	session, err := within(ctx, p.life, func() (playwright.CDPSession, error) { return p.session.raw.NewCDPSession(p.raw) }, func(late playwright.CDPSession) { _ = late.Detach() })
	if err != nil {
		return err
	}
	defer func() { go func() { _ = session.Detach() }() }()
	frames := make(chan map[string]any, 8) // The browser sends at most three without an acknowledgement.
	session.On("Page.screencastFrame", func(frame map[string]any) {
		select {
		case frames <- frame:
		default:
		}
	})
	send := func(method string, params map[string]any) {
		_, _ = within(ctx, p.life, func() (any, error) { return session.Send(method, params) }, nil)
	}
	begin := func() {
		go func() {
			send("Page.stopScreencast", nil)
			send("Page.startScreencast", map[string]any{"format": "jpeg", "quality": castQuality, "maxWidth": castMaxSide, "maxHeight": castMaxSide})
		}()
	}
	begin()
	var refresh <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-p.life.done:
			return p.life.cause
		case <-refresh:
			refresh = nil
			begin()
		case event := <-frames:
			taken := 1
			for ; len(frames) > 0; taken++ {
				event = <-frames
			}
			due := time.After(castPace)
			id, err := showFrame(event, show)
			if err != nil {
				return err
			}
			if taken > 1 || refresh != nil {
				<-due
			}
			if taken+len(frames) > 1 || refresh != nil {
				refresh = time.After(castRefresh)
			}
			for range taken {
				go send("Page.screencastFrameAck", map[string]any{"sessionId": id})
			}
		}
	}
}

func showFrame(event map[string]any, show func(Picture) error) (id int, err error) {
	var frame castFrame
	if err := recode(event, &frame); err != nil {
		return 0, err
	}
	image, err := base64.StdEncoding.DecodeString(frame.Data)
	if err != nil {
		return 0, err
	}
	return frame.SessionID, show(Picture{image, int(frame.Metadata.DeviceWidth), int(frame.Metadata.DeviceHeight)})
}

// pollPictures serves the browsers that have no screencast.
func (p *Page) pollPictures(ctx context.Context, show func(Picture) error) error {
	for !p.life.ended() {
		image, err := await(ctx, p, func() ([]byte, error) {
			return p.raw.Screenshot(playwright.PageScreenshotOptions{Type: playwright.ScreenshotTypeJpeg, Quality: new(castQuality), Caret: playwright.ScreenshotCaretInitial})
		})
		if size := p.LastInfo().Viewport; err == nil {
			if err := show(Picture{image, size.Width, size.Height}); err != nil {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollPace):
		}
	}
	return p.life.cause
}
