package act

import (
	"context"
	"slices"

	"browserd/browsermgr/pagejs"
	"browserd/internal/fault"
	"browserd/internal/text"
	"browserd/methods/internal/locate"
)

// set makes a tree or a cascader hold exactly these options, and returns their paths. All are found
// before any is chosen.
func (t *tree) set(ctx context.Context, values []string) ([]string, error) {
	wanted, paths := []treeRow{}, []string{}
	for _, value := range values {
		row, err := t.find(ctx, value)
		if err != nil {
			return nil, err
		}
		if row.Disabled && !row.Chosen {
			return nil, fault.New(fault.ValueRejected, "option %q is disabled", text.Clean(row.String())).WithHint("Choose another option.")
		}
		if !slices.Contains(paths, row.String()) {
			wanted, paths = append(wanted, row), append(paths, row.String())
		}
	}
	held, err := t.held(ctx)
	if err == nil && len(values) == 0 {
		_, err = t.rows(ctx) // It learns whether the tree takes several.
	}
	switch {
	case err != nil:
		return nil, err
	case t.multiple || held.Chips != nil:
		return paths, t.setSeveral(ctx, wanted, held)
	case len(wanted) == 0:
		return nil, errNotEmptied()
	}
	if err := t.chooseOne(ctx, wanted[0]); err != nil || len(wanted) == 1 {
		return paths, err
	}
	// An empty dropdown shows only with its first chip that it takes several.
	if held, err = t.held(ctx); err != nil {
		return nil, err
	}
	if held.Chips == nil {
		return nil, errTakesOne()
	}
	return paths, t.setSeveral(ctx, wanted, held)
}

func (t *tree) chooseOne(ctx context.Context, wanted treeRow) error {
	row, err := t.row(ctx, wanted.path)
	if err != nil {
		return err
	}
	parts, err := t.parts(ctx, row)
	if err == nil {
		err = t.pressWhenReady(ctx, t.widget.With(parts.Chooser))
	}
	if err == nil {
		_, err = t.confirm(ctx, t.widget, pagejs.FoundOption{ID: parts.ID, Label: row.Label}, row.String())
	}
	if fault.Is(err, fault.NoEffect) && row.Closed {
		return fault.From(err).WithHint("It has options of its own. Give the path to one of those.")
	}
	return err
}

// setSeveral drops before it adds, since unchecking a branch unchecks all that is below it.
func (t *tree) setSeveral(ctx context.Context, wanted []treeRow, held pagejs.Chips) error {
	t.byChips = !t.multiple && !t.columns
	// A chip may show only the end of its path, so it stays only if a wanted row accounts for it.
	surplus := map[string]int{}
	for _, chip := range held.Chips {
		surplus[chip.Label]++
	}
	for _, row := range wanted {
		if row.Chosen && !held.More {
			surplus[row.Label]--
			if len(row.path) > 1 {
				surplus[row.String()]--
			}
		}
	}
	_, err := t.dropChips(ctx, func(chip pagejs.Chip) bool { return held.More || surplus[chip.Label] > 0 })
	if err == nil {
		err = t.reopen(ctx)
	}
	if err == nil && held.Chips == nil {
		err = t.dropRows(ctx, nil, wanted)
	}
	for _, row := range wanted {
		if err == nil {
			err = t.toggle(ctx, row.path, true)
		}
	}
	for _, row := range wanted[:max(len(wanted)-1, 0)] {
		if err == nil {
			if row, err = t.row(ctx, row.path); err == nil && !row.Chosen {
				err = errTakesOne()
			}
		}
	}
	if err == nil && t.byChips {
		if held, err = t.held(ctx); err == nil && !held.More && len(held.Chips) != len(wanted) {
			return fault.New(fault.NoEffect, "the dropdown shows %d choices, not %d", len(held.Chips), len(wanted)).
				WithHint("Take a snapshot and use the dropdown's own controls.")
		}
	}
	return err
}

func (t *tree) reopen(ctx context.Context) error {
	t.trail = nil
	_, err := t.open(ctx, "")
	return err
}

// dropRows unchecks the unwanted rows below a path, and opens the branches that are partly checked.
func (t *tree) dropRows(ctx context.Context, path []string, wanted []treeRow) error {
	rows, err := t.below(ctx, path)
	for _, row := range rows {
		switch {
		case err != nil:
			return err
		case slices.ContainsFunc(wanted, func(kept treeRow) bool { return row.within(kept.path) }):
		case row.Chosen:
			err = t.toggle(ctx, row.path, false)
		case row.Mixed && row.Closed:
			err = t.dropRows(ctx, row.path, wanted)
		}
	}
	if err == nil && t.partial {
		return fault.New(fault.NoEffect, "not all of the tree could be seen, to check what else is chosen in it").
			WithHint("Give a longer timeout, or use element.act on its checkboxes.")
	}
	return err
}

// toggle puts a row into a state.
func (t *tree) toggle(ctx context.Context, path []string, chosen bool) error {
	row, err := t.row(ctx, path)
	if err != nil || row.Chosen == chosen {
		return err
	}
	parts, err := t.parts(ctx, row)
	if err == nil {
		err = t.pressWhenReady(ctx, t.widget.With(parts.Chooser))
	}
	if err != nil {
		return err
	}
	t.toggled = append(t.toggled, row)
	t.Settle(ctx)
	if _, err = t.open(ctx, ""); err != nil {
		return err
	}
	return locate.Retry(ctx, widgetTimeout, func() error {
		if row, err = t.row(ctx, path); err != nil || row.Chosen == chosen {
			return err
		}
		return locate.Transient(fault.New(fault.NoEffect, "option %q was clicked, but the page kept it as it was", text.Clean(row.String())).
			WithHint("Look for the rule that the page states near it."))
	})
}

// toggleBack gives rows the states that they had.
func (t *tree) toggleBack(ctx context.Context, rows []treeRow) error {
	err := t.reopen(ctx)
	for _, row := range slices.Backward(rows) {
		if err == nil {
			err = t.toggle(ctx, row.path, row.Chosen)
		}
	}
	return err
}
