package act

import (
	"context"
	"slices"
	"time"

	"browserd/browsermgr"
	"browserd/browsermgr/pagejs"
	"browserd/internal/fault"
	"browserd/methods/internal/locate"
)

const (
	// maxCorrections is how often a drop is aimed again at a list that has shifted under it.
	maxCorrections = 3
	// shiftTimeout is how long the items of a list may take to make room.
	shiftTimeout = 500 * time.Millisecond
)

// Dragged is what came of a drag.
type Dragged struct {
	pagejs.DragEffect
	// Refused is set if an HTML5 drag ended where the page takes no drop.
	Refused bool
	// InPlace is set if nothing was dragged, since the item was at the place already.
	InPlace bool
}

// DragTo drags, to the right side of a list's item if that is the target, and reads what came of it.
func (a *Action) DragTo(ctx context.Context, from, to DragEnd, options DragOptions) (done Dragged, err error) {
	args := pagejs.PlanDropArgs{Place: options.Place, Aimed: to.Position != nil}
	if from.Node.Document == to.Node.Document {
		args.From = from.Node.ID
	}
	selects := from.Node == to.Node || from.Position != nil || to.Position != nil
	if err := a.checkDrop(ctx, to); err != nil {
		return done, err
	}
	if _, err := a.pointOn(ctx, from.Node, from.Position); err != nil { // Scrolling there is no effect of the drag.
		return done, err
	}
	plan, err := pagejs.PlanDrop.Call(ctx, to.Node, args)
	if err != nil {
		return done, err
	}
	if options.opposite = (*Point)(plan.Opposite); plan.Position != nil {
		to = DragEnd{to.Node.With(plan.ID), (*Point)(plan.Position)}
	}
	documents := slices.Compact([]browsermgr.Node{from.Node.With(0), to.Node.With(0)})
	for i, document := range documents {
		args := pagejs.NotePlacesArgs{Planned: i == len(documents)-1}
		if i == 0 {
			args.Dragged = from.Node.ID
		}
		if err := pagejs.NotePlaces.Run(ctx, document, args); err != nil {
			return done, err
		}
	}
	if done.InPlace = plan.Done; done.InPlace {
		done.DragEffect, err = pagejs.ReadDragEffect.Call(ctx, documents[0], pagejs.DragEffectArgs{})
		return done, err
	}
	if done.Refused, err = a.drag(ctx, from, to, options); err != nil {
		return done, err
	}
	a.Settle(ctx)
	done.DragEffect, err = a.awaitDragEffect(ctx, documents, selects, plan.Position != nil)
	return done, err
}

// awaitDragEffect gives the page a moment to show an effect, which in a list is a move. The first
// document is that of the dragged element.
func (a *Action) awaitDragEffect(
	ctx context.Context, documents []browsermgr.Node, selects, inList bool,
) (effect pagejs.DragEffect, err error) {
	errNotYet := fault.New(fault.NoEffect, "no effect yet")
	err = locate.Retry(ctx, shiftTimeout, func() error {
		effect = pagejs.DragEffect{}
		for i, document := range documents {
			now, read, err := Peek(ctx, a, document, pagejs.ReadDragEffect, pagejs.DragEffectArgs{Selects: selects})
			if !read { // The page answered by leaving or with a dialog.
				effect = pagejs.DragEffect{Changed: true}
				return err
			}
			if i == 0 {
				effect = now
			}
			effect.Changed = effect.Changed || now.Changed
		}
		if effect.Moved && !effect.Misplaced || effect.Changed && !inList {
			return nil
		}
		return locate.Transient(errNotYet)
	})
	if fault.Is(err, fault.NoEffect) {
		err = nil
	}
	return effect, err
}

// correctDrop follows a target that its list has shifted, until the room for the item is on the side that is meant.
func (a *Action) correctDrop(ctx context.Context, to DragEnd, opposite *Point) error {
	for range maxCorrections {
		a.awaitRest(ctx)
		// A list ignores the pointer while its items shift, so it is told again where that is.
		if err := a.moveTo(ctx, a.Pointer()); err != nil {
			return err
		}
		a.awaitRest(ctx)
		if wrong, _, err := Peek(ctx, a, to.Node.With(0), pagejs.RoomOnWrongSide, nil); !wrong {
			return err
		}
		// Some lists swap two items only when the pointer has crossed one.
		for _, position := range []*Point{opposite, to.Position} {
			goal, err := a.dropPoint(ctx, DragEnd{to.Node, position}, false)
			if err != nil {
				return nil //nolint:nilerr // The list was drawn again. The outcome is checked after the drop.
			}
			if err := a.MoveInSteps(ctx, goal.Point, dragSteps/2); err != nil {
				return err
			}
			a.awaitRest(ctx)
			if wrong, _, err := Peek(ctx, a, to.Node.With(0), pagejs.RoomOnWrongSide, nil); !wrong && position == opposite {
				return err
			}
		}
	}
	return nil
}

func (a *Action) awaitRest(ctx context.Context) {
	for giveUp := time.Now().Add(shiftTimeout); !a.awaitStableFrame(ctx) && ctx.Err() == nil && time.Now().Before(giveUp); {
		continue
	}
}
