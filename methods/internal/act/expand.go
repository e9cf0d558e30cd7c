package act

import (
	"context"

	"browserd/browsermgr"
	"browserd/browsermgr/pagejs"
	"browserd/internal/fault"
	"browserd/methods/internal/locate"
)

// Expand opens or closes a tree item, an accordion or a disclosure, unless it is so already. It
// tries one way after another, and reads the state back after each.
func (a *Action) Expand(ctx context.Context, node browsermgr.Node, wanted bool) error {
	found, err := pagejs.InspectDisclosure.Call(ctx, node, nil)
	if err != nil || found.Expanded == wanted {
		return err
	}
	node = node.With(found.ID)
	if err := a.Permit(ctx, node); err != nil {
		return err
	}
	var ways []func() error
	switch {
	case found.Arrows:
		ways = append(ways, func() error { return a.pressArrow(ctx, node, wanted) })
	case found.Escape && !wanted: // An open menu may cover its own button.
		ways = append(ways, func() error { return a.Press(ctx, Chord{key: "Escape"}) })
	}
	for i := range found.Handles {
		ways = append(ways, func() error { return a.pressHandle(ctx, node, found, i) })
	}
	for _, way := range ways {
		if err := way(); err != nil {
			return err
		}
		a.Settle(ctx)
		if node, found, err = a.awaitExpanded(ctx, node, found, wanted); !fault.Is(err, fault.NoEffect) || found.ID == 0 {
			return err
		}
	}
	return errNotToggled(found)
}

// pressArrow presses nothing unless the item itself has the focus, since the key would go to another item.
func (a *Action) pressArrow(ctx context.Context, item browsermgr.Node, open bool) error {
	if err := pagejs.FocusElement.Run(ctx, item, nil); err != nil && !fault.Is(err, fault.NoEffect) {
		return err
	}
	if focused, err := pagejs.HoldsFocusItself.Call(ctx, item, nil); !focused {
		return err
	}
	key := Chord{key: "ArrowLeft"}
	if open {
		key.key = "ArrowRight"
	}
	return a.guardInput(ctx, item.With(0), pagejs.GuardKeys, func() error { return a.Press(ctx, key) })
}

func (a *Action) pressHandle(ctx context.Context, node browsermgr.Node, found pagejs.Disclosure, index int) error {
	if index >= len(found.Handles) {
		return nil
	}
	handle := node.With(found.Handles[index].ID)
	if err := a.Permit(ctx, handle); err != nil {
		return err
	}
	return a.press(ctx, handle, Press{Position: (*Point)(found.Handles[index].Position)})
}

// awaitExpanded returns the disclosure as it is now, which may have been drawn again. One that cannot be read has no ID.
func (a *Action) awaitExpanded(
	ctx context.Context, node browsermgr.Node, before pagejs.Disclosure, wanted bool,
) (_ browsermgr.Node, now pagejs.Disclosure, err error) {
	err = locate.Retry(ctx, widgetTimeout, func() error {
		now = pagejs.Disclosure{}
		followed, read, err := Peek(ctx, a, node.With(0), pagejs.ResolveRef, pagejs.ResolveRefArgs{ID: node.ID})
		if read {
			node = node.With(followed.ID)
			now, read, err = Peek(ctx, a, node, pagejs.InspectDisclosure, nil)
		}
		switch {
		case err != nil && !fault.Is(err, fault.NotActionable):
			return err
		case !read:
			return locate.Transient(fault.New(fault.NoEffect, "%s was pressed, but its state could not be read afterwards", before.Label).
				WithHint("Take a snapshot before you repeat it."))
		case now.Expanded != wanted:
			return locate.Transient(errNotToggled(now))
		}
		return nil
	})
	return node, now, err
}

func errNotToggled(found pagejs.Disclosure) error {
	state := "collapsed"
	if found.Expanded {
		state = "expanded"
	}
	return fault.New(fault.NoEffect, "%s was pressed, but is still %s", found.Label, state).
		WithHint("Take a snapshot to see what the press did.")
}
