package browsermgr

import (
	"context"
	"time"

	"browserd/internal/fault"
)

// probePatience is how long a page may take to answer before it counts as hung.
const probePatience = 400 * time.Millisecond

// lastPatience is how long it may take once its script has been stopped. It is
// longer because a busy machine must not cost a healthy page its life.
const lastPatience = time.Second

// relapseWatch is how long a freed page is watched for a timer that hangs it again.
const relapseWatch = 50 * time.Millisecond

// cutShort reports whether a call ended by time-out or cancellation, and so may have left work running.
func cutShort(ctx context.Context, outcome error) bool {
	kind := fault.From(outcome).Kind
	return ctx.Err() != nil || kind == fault.Timeout || kind == fault.Cancelled
}

// unstick frees a page that does not answer, by the mildest means that works:
// stopping its navigation, then its script, then closing it so that it is replaced.
func (t *Tab) unstick(ctx context.Context) {
	page := t.Current()
	if page == nil || page.life.over() {
		return
	}
	if page.State().Navigating {
		// Left alone, it would replace the page under some later call.
		page.engine.stopLoading(ctx)
	}
	if page.responsive(ctx, probePatience) {
		return
	}
	page.stops.Add(1)
	page.command(ctx, "Runtime.terminateExecution")
	if page.responsive(ctx, lastPatience) {
		time.Sleep(relapseWatch)
		if page.responsive(ctx, lastPatience) {
			t.context.notify("A script that kept tab %s busy was stopped.", t.ID)
			return
		}
	}
	ctx, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	t.strike()
	page.close(ctx, fault.New(fault.Crashed, "tab %s hung and its page was replaced", t.ID).WithHint("Call again."))
}

// responsive is false only for a page that is open, has no dialog and still does not answer.
func (p *Page) responsive(ctx context.Context, patience time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_ = p.engine.ping(ctx)
	return ctx.Err() == nil || p.relativeWithDialog() != nil
}

// command sends a DevTools command whose failure changes nothing for the caller.
func (p *Page) command(ctx context.Context, method string) {
	ctx, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	_ = p.Send(ctx, method, nil, nil)
}
