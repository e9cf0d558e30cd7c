package live

import (
	"context"

	"github.com/mxschmitt/playwright-go"
)

type remoteFrame struct {
	session playwright.CDPSession
	id      string
}

func (d *devtools) locate(ctx context.Context, child *Frame) error {
	parent, owner, err := d.describe(ctx, *child.owner)
	if err != nil {
		return err
	}
	session := parent.session
	if owner.ContentDocument == nil {
		if session, err = await(ctx, d.page, func() (playwright.CDPSession, error) { return d.remoteSession(owner.FrameID) }); err != nil {
			return err
		}
	}
	child.setHandle(world{session: session, frameID: owner.FrameID})
	return nil
}

// remoteSession finds the session of a frame in another process. Playwright
// hides frame ids, so each of its frames is asked in turn.
func (d *devtools) remoteSession(frameID string) (playwright.CDPSession, error) {
	for _, frame := range d.page.childFrames() {
		d.mu.Lock()
		known, attached := d.remote[frame]
		d.mu.Unlock()
		if !attached {
			var err error
			if known, err = d.attachRemote(frame); err != nil {
				continue // It shares its parent's process, or has gone.
			}
		}
		if known.id == frameID {
			return known.session, nil
		}
	}
	return nil, errNoWorld
}

func (d *devtools) attachRemote(frame playwright.Frame) (remoteFrame, error) {
	session, err := d.page.session.raw.NewCDPSession(frame)
	if err != nil {
		return remoteFrame{}, err
	}
	target, err := targetOf(session)
	if err != nil {
		return remoteFrame{}, err
	}
	session.OnClose(func(playwright.CDPSession) {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.remote, frame)
	})
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.remote == nil {
		d.remote = map[playwright.Frame]remoteFrame{}
	}
	d.remote[frame] = remoteFrame{session, target.TargetID}
	return d.remote[frame], nil
}
