package ui

import (
	"context"
	"time"

	"browserd/browsermgr"
	"browserd/internal/fault"
)

const (
	maxGestures = 512
	// gesturePatience is how long a busy page may keep one input waiting, and closePatience all that are left at the end.
	gesturePatience = 5 * time.Second
	closePatience   = 2 * time.Second
)

type aimedGesture struct {
	page *browsermgr.Page
	browsermgr.Gesture
}

// hands passes the input of the person in control to pages, in order, without holding the view up.
type hands struct {
	queue   chan aimedGesture
	stopped chan struct{}
	abandon context.CancelFunc
	release func()
	usedAt  time.Time
}

func newHands(release func()) *hands {
	ctx, abandon := context.WithCancel(context.Background())
	h := &hands{queue: make(chan aimedGesture, maxGestures), stopped: make(chan struct{}), abandon: abandon, release: release, usedAt: time.Now()}
	go h.work(ctx)
	return h
}

func (h *hands) pass(page *browsermgr.Page, gesture browsermgr.Gesture) error {
	h.usedAt = time.Now()
	select {
	case h.queue <- aimedGesture{page, gesture}:
		return nil
	default:
		return fault.New(fault.Busy, "the page is not keeping up, so some input was dropped")
	}
}

func (h *hands) idle() time.Duration { return time.Since(h.usedAt) }

func (h *hands) work(ctx context.Context) {
	defer close(h.stopped)
	perform := func(next aimedGesture) {
		ctx, cancel := context.WithTimeout(ctx, gesturePatience)
		defer cancel()
		_ = next.page.Perform(ctx, next.Gesture) // The person sees what came of it.
	}
	var held *aimedGesture
	for next := range h.queue {
		switch perform(next); next.Kind {
		case "down":
			held = &next
		case "up":
			held = nil
		}
	}
	if held != nil { // The agent must not get the mouse back with a button down.
		held.Kind = "up"
		perform(*held)
	}
}

// close lets the queued input arrive, and then hands the context back.
func (h *hands) close() {
	close(h.queue)
	select {
	case <-h.stopped:
	case <-time.After(closePatience):
	}
	h.abandon()
	h.release()
}
