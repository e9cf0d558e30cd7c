package act

import (
	"context"
	"slices"
	"strings"

	"browserd/browsermgr"
	"browserd/browsermgr/pagejs"
	"browserd/internal/fault"
	"browserd/internal/text"
)

func findChip(c pagejs.Chips, wanted string) (label string, there bool) {
	for _, held := range c.Chips {
		if strings.EqualFold(held.Label, strings.TrimSpace(wanted)) {
			return held.Label, true
		}
	}
	return "", false
}

func (a *Action) chipsOf(ctx context.Context, widget browsermgr.Node) (pagejs.Chips, error) {
	held, _, err := Peek(ctx, a, widget, pagejs.ReadChips, nil)
	return held, err
}

func errStillSelected(label string) error {
	return fault.New(fault.NoEffect, "the dropdown also holds %q, which could not be taken out", text.Clean(label)).
		WithHint("Take a snapshot and use the dropdown's own controls.")
}

// dropOthers takes out what a dropdown of several choices holds beside labels.
func (a *Action) dropOthers(ctx context.Context, widget browsermgr.Node, labels []string) error {
	// A chip may show less than its option, which can have a description.
	unwanted := func(held pagejs.Chip) bool {
		return !slices.ContainsFunc(labels, func(label string) bool {
			return label == held.Label || held.Remove != 0 && strings.HasPrefix(label, held.Label+" ")
		})
	}
	erased := false
	for former := -1; ; {
		held, err := a.chipsOf(ctx, widget)
		if err != nil {
			return err
		}
		index := slices.IndexFunc(held.Chips, unwanted)
		switch {
		case index < 0 && erased:
			_, err = a.pickMissing(ctx, widget, labels, held)
			return err
		case index < 0:
			return nil
		case len(held.Chips) == former || held.Chips[index].Remove == 0 && held.Search == 0:
			return errStillSelected(held.Chips[index].Label)
		case held.Chips[index].Remove != 0:
			err = a.pressWhenReady(ctx, widget.With(held.Chips[index].Remove))
		default: // Backspace takes the last one, wanted or not.
			if erased, err = true, pagejs.FocusElement.Run(ctx, widget.With(held.Search), nil); err == nil {
				err = a.Press(ctx, Chord{key: "Backspace"})
			}
		}
		if err != nil {
			return err
		}
		former = len(held.Chips)
		a.Settle(ctx)
	}
}
