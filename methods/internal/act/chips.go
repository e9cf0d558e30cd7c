package act

import (
	"context"
	"slices"
	"strings"

	"browserd/browsermgr/pagejs"
	"browserd/internal/fault"
	"browserd/internal/text"
	"browserd/methods/internal/locate"
)

func findChip(c pagejs.Chips, wanted string) (label string, there bool) {
	for _, held := range c.Chips {
		if strings.EqualFold(held.Label, strings.TrimSpace(wanted)) {
			return held.Label, true
		}
	}
	return "", false
}

func (p *picker) held(ctx context.Context) (pagejs.Chips, error) {
	held, _, err := Peek(ctx, p.Action, p.widget, pagejs.ReadChips, nil)
	return held, err
}

func errStillSelected(label string) error {
	return fault.New(fault.NoEffect, "the dropdown also holds %q, which could not be taken out", text.Clean(label)).
		WithHint("Take a snapshot and use the dropdown's own controls.")
}

// dropOthers takes out what a dropdown of several choices holds beside labels. It showed the text before.
func (p *picker) dropOthers(ctx context.Context, labels []string, before string) error {
	// A chip may show less than its option, which can have a description.
	erased, err := p.dropChips(ctx, func(held pagejs.Chip) bool {
		return !slices.ContainsFunc(labels, func(label string) bool {
			return label == held.Label || held.Remove != 0 && strings.HasPrefix(label, held.Label+" ") && !p.hasChip(ctx, label)
		})
	})
	if err != nil {
		return err
	}
	held, err := p.held(ctx)
	switch {
	case err != nil:
	case erased:
		_, err = p.pickMissing(ctx, labels, held)
	case held.More || held.Chips == nil && (p.multiple || accumulates(before, held.Value, labels)):
		err = p.dropMarked(ctx, func(label string) bool { return !slices.Contains(labels, label) })
	}
	return err
}

// accumulates reports whether a dropdown shows its old text beside the new choice, as one of several choices does.
func accumulates(before, now string, labels []string) bool {
	return before != "" && (strings.HasPrefix(now, before+", ") || strings.HasSuffix(now, ", "+before)) &&
		!slices.ContainsFunc(labels, func(label string) bool { return strings.Contains(label, before) })
}

func (p *picker) hasChip(ctx context.Context, label string) bool {
	held, _ := p.held(ctx)
	_, there := findChip(held, label)
	return there
}

// dropChips removes chips. It reports whether it used Backspace, which takes the last one, wanted or not.
func (p *picker) dropChips(ctx context.Context, unwanted func(pagejs.Chip) bool) (erased bool, err error) {
	held, err := p.held(ctx)
	for err == nil {
		index := slices.IndexFunc(held.Chips, unwanted)
		if index < 0 {
			break
		}
		chip, former := held.Chips[index], held
		switch {
		case chip.Remove != 0:
			err = p.pressWhenReady(ctx, p.widget.With(chip.Remove))
		case held.Search == 0:
			err = errStillSelected(chip.Label)
		default:
			if erased, err = true, pagejs.FocusElement.Run(ctx, p.widget.With(held.Search), nil); err == nil {
				err = p.Press(ctx, Chord{key: "Backspace"})
			}
		}
		if err != nil {
			break
		}
		p.Settle(ctx)
		err = locate.Retry(ctx, widgetTimeout, func() (err error) {
			if held, err = p.held(ctx); err == nil && len(held.Chips) == len(former.Chips) && held.Value == former.Value {
				return locate.Transient(errStillSelected(chip.Label))
			}
			return err
		})
	}
	return erased, err
}

// dropMarked goes through the list, and clicks the unwanted options that it marks as chosen or the dropdown shows.
func (p *picker) dropMarked(ctx context.Context, unwanted func(label string) bool) error {
	for clicked := []string{}; ; {
		seen, err := p.open(ctx, "")
		if err == nil && seen.Typed != "" {
			_, err = p.typeSearch(ctx, seen.Search, "")
		}
		if err != nil {
			return err
		}
		list, _, err := Peek(ctx, p.Action, p.widget, pagejs.ListOptions, pagejs.ListArgs{ScrollFor: scrollTime(ctx)})
		index := slices.IndexFunc(list.Rows, func(row pagejs.OptionRow) bool {
			return (row.Chosen && list.Multiple || row.Shown) && unwanted(row.Label)
		})
		switch {
		case err != nil || index < 0 && (list.Complete || len(list.Rows) == 0):
			return err
		case index < 0:
			return fault.New(fault.NoEffect, "the list is too long to check what else is chosen in it").WithHint("Give a longer timeout.")
		case slices.Contains(clicked, list.Rows[index].Label):
			return errStillSelected(list.Rows[index].Label)
		}
		row := list.Rows[index]
		parts, err := pagejs.ReachOption.Call(ctx, p.widget, pagejs.ReachArgs{Label: row.Label, Top: row.Top})
		if err == nil {
			err = p.pressWhenReady(ctx, p.widget.With(parts.ID))
		}
		if err != nil {
			return err
		}
		clicked = append(clicked, row.Label)
		p.Settle(ctx)
	}
}
