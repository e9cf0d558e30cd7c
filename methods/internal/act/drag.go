package act

import (
	"cmp"
	"context"
	"math"
	"time"

	"browserd/browsermgr"
	"browserd/browsermgr/pagejs"
	"browserd/internal/fault"
	"browserd/methods/internal/locate"
)

const (
	// dragThreshold is past the distance at which browsers and libraries take a press for a drag.
	dragThreshold = 12
	dragSteps     = 6
	// cleanupTimeout is how long a busy page may hold up the release of a button.
	cleanupTimeout = time.Second
)

// DragEnd is one end of a drag. Position counts from the element's top left corner.
type DragEnd struct {
	Node     browsermgr.Node
	Position *Point
}

// DragOptions say how to drag.
type DragOptions struct {
	// Hold is how long to rest after the press.
	Hold time.Duration
	// Place is before, after, inside or empty.
	Place string
	// opposite is set if the drop is on one side of a list's item. It is a position on the other side.
	opposite *Point
}

// drag drags with the real mouse, which serves HTML5 and pointer drags alike, and never leaves the button down.
// It reports whether an HTML5 drag ended where the page takes no drop.
func (a *Action) drag(ctx context.Context, from, to DragEnd, options DragOptions) (refused bool, err error) {
	for _, end := range []DragEnd{from, to} {
		if err := pagejs.WatchDrag.Run(ctx, end.Node.With(0), nil); err != nil {
			return false, err
		}
	}
	var start Point
	var goal dropPoint
	verdict, err := sendGuarded(ctx, func(validFor int64) (_ pagejs.Verdict, err error) {
		if start, err = a.aim(ctx, from.Node, from.Position, validFor); err != nil {
			return "", err
		}
		// A drop target that cannot be measured yet is tried again once the drag is under way.
		if goal = (dropPoint{}); to.Node.Frame.Owner() == nil || to.Node == from.Node {
			goal, _ = a.dropPoint(ctx, to, false)
		}
		return a.hold(ctx, from.Node.With(0), start, "")
	})
	if err := cmp.Or(misdirected(verdict), err); err != nil {
		return false, err
	}
	if err := a.moveAndDrop(ctx, from.Node, to, goal, options); err != nil {
		a.cleanUp(ctx, func(ctx context.Context) { a.cancelDrag(ctx, from.Node.With(0), start) })
		return false, err
	}
	source, _, err := Peek(ctx, a, from.Node.With(0), pagejs.DragOutcome, nil)
	if err != nil || !source.Started {
		return false, err
	}
	target, read, err := Peek(ctx, a, to.Node.With(0), pagejs.DragOutcome, nil)
	return read && !source.Dropped && !target.Dropped, err
}

// checkDrop refuses a covered drop target before anything is picked up. A hidden one may appear with the drag.
func (a *Action) checkDrop(ctx context.Context, to DragEnd) error {
	_, err := a.pointOn(ctx, to.Node, nil)
	if fault.Is(err, fault.NotActionable) && fault.From(err).Evidence["reason"] != "covered" {
		return nil
	}
	return err
}

type dropPoint struct {
	Point
	InView bool
}

func (a *Action) dropPoint(ctx context.Context, to DragEnd, scroll bool) (goal dropPoint, err error) {
	target, err := pagejs.DropPoint.Call(ctx, to.Node, pagejs.DropPointArgs{Position: (*pagejs.Point)(to.Position), Scroll: scroll})
	goal = dropPoint{Point(target.Point), target.InView}
	if err != nil || to.Node.Frame.Owner() == nil {
		return goal, err
	}
	view, err := locate.ViewOf(ctx, to.Node.Frame)
	placed := view.Place(pagejs.Box{X: goal.X, Y: goal.Y})
	goal.Point = Point{placed.X, placed.Y}
	return goal, err
}

// moveAndDrop takes what is held to the drop target and lets go. before is the goal as it was before the press.
// The goal is measured again once the drag has begun, unless it is on the element that moves.
func (a *Action) moveAndDrop(ctx context.Context, dragged browsermgr.Node, to DragEnd, before dropPoint, options DragOptions) error {
	select {
	case <-time.After(options.Hold):
	case <-ctx.Done():
		return ctx.Err()
	}
	start, goal, onItself := a.Pointer(), before, to.Node == dragged
	nudge := Point{start.X, start.Y + math.Copysign(dragThreshold, goal.Y-start.Y)}
	if distance := math.Hypot(goal.X-start.X, goal.Y-start.Y); before.InView && distance > 0 {
		share := min(dragThreshold/distance, 1)
		nudge = Point{start.X + (goal.X-start.X)*share, start.Y + (goal.Y-start.Y)*share}
	}
	if err := a.MoveInSteps(ctx, nudge, 2); err != nil {
		return err
	}
	a.awaitStableFrame(ctx) // Libraries start the drag on a timer or on the next frame.
	if !onItself || !before.InView {
		err := locate.Retry(ctx, widgetTimeout, func() (err error) {
			if goal, err = a.dropPoint(ctx, to, false); err == nil && !goal.InView && !before.InView {
				goal, err = a.dropPoint(ctx, to, true)
			}
			return waitable(err)
		})
		switch {
		case fault.Is(err, fault.StaleRef) && before.InView: // The drag redrew the list.
			goal = before
		case fault.Is(err, fault.StaleRef, fault.NotActionable):
			return fault.New(fault.NotActionable, "nothing was dropped: %s", fault.From(err).Message).
				WithHint("Choose a drop target that can be seen.")
		case err != nil:
			return err
		}
	}
	if size := a.Page.LastInfo().Viewport; !goal.InView && !before.InView &&
		(goal.X < 0 || goal.Y < 0 || goal.X >= float64(size.Width) || goal.Y >= float64(size.Height)) {
		return fault.New(fault.NotActionable, "nothing was dropped: the place is outside the viewport and cannot be scrolled to").
			WithHint("Check to and to_position.")
	}
	if err := a.MoveInSteps(ctx, goal.Point, dragSteps); err != nil {
		return err
	}
	a.awaitStableFrame(ctx)
	// The move that enters a drop target only announces the drag; the next one asks whether it may drop.
	if err := a.moveTo(ctx, goal.Point); err != nil {
		return err
	}
	if options.opposite != nil {
		if err := a.correctDrop(ctx, to, options.opposite); err != nil {
			return err
		}
	}
	if !onItself {
		if err := a.checkUncovered(ctx, dragged, to.Node); err != nil {
			return err
		}
	}
	return a.Release(ctx, "")
}

// checkUncovered refuses to let go over a frame that has appeared on the drop target.
func (a *Action) checkUncovered(ctx context.Context, dragged, target browsermgr.Node) error {
	view, err := locate.ViewOf(ctx, target.Frame)
	if err != nil {
		return err
	}
	at := a.Pointer()
	args := pagejs.FrameCoversArgs{Point: pagejs.Point{X: (at.X - view.X) / view.ScaleX, Y: (at.Y - view.Y) / view.ScaleY}}
	if dragged.Document == target.Document {
		args.Dragged = dragged.ID
	}
	covered, _, err := Peek(ctx, a, target, pagejs.FrameCovers, args)
	if covered {
		return fault.New(fault.NotActionable, "nothing was dropped: a frame appeared over the drop target").
			WithHint("Dismiss the frame first; a snapshot shows it.")
	}
	return err
}

// cancelDrag ends a drag where it began, without a drop or a click.
func (a *Action) cancelDrag(ctx context.Context, document browsermgr.Node, start Point) {
	if outcome, _, _ := Peek(ctx, a, document, pagejs.DragOutcome, nil); outcome.Started {
		_ = a.Press(ctx, Chord{key: "Escape"})
	}
	_, _, _ = Peek(ctx, a, document, pagejs.SwallowClick, nil)
	_ = a.moveTo(ctx, start)
	a.cleanUp(ctx, func(ctx context.Context) { _ = a.Release(ctx, "") })
}

// cleanUp runs tidy even if the call has ended. If a dialog is open, it waits for the answer, since
// the page takes no input until then.
func (a *Action) cleanUp(ctx context.Context, tidy func(context.Context)) {
	ctx = context.WithoutCancel(ctx)
	now := func() {
		bounded, cancel := context.WithTimeout(ctx, cleanupTimeout)
		defer cancel()
		tidy(bounded)
	}
	if a.Page.Dialog() == nil {
		now()
		return
	}
	go func() {
		a.Context.Changed.Until(ctx, func() bool { return a.Page.Dialog() == nil || a.Page.Ended() })
		now()
	}()
}
