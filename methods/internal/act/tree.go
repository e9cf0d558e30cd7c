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

const (
	pathSeparator = " / "
	// maxBranches bounds the branches that are opened to find a label. Once it is found, only up to
	// fewBranches are, to see whether another row has it too.
	maxBranches, fewBranches = 60, 12
	// minIndent is the least that a row's indent exceeds its parent's.
	minIndent = 6
)

// tree finds the options of a tree, or of a cascader, which shows each level as a column.
type tree struct {
	*picker
	columns   bool
	searchBox int
	// trail is the path whose columns a cascader is known to show.
	trail []string
	// partial is set once a list was too long to go through.
	partial bool
	// byChips is set if nothing but its chip says that a row is chosen.
	byChips bool
}

type treeRow struct {
	pagejs.OptionRow
	path   []string
	column int
}

func (r treeRow) String() string { return strings.Join(r.path, pathSeparator) }

// within reports whether the row is at the path or below it.
func (r treeRow) within(path []string) bool {
	return len(r.path) >= len(path) && slices.Equal(r.path[:len(path)], path)
}

// rows returns all that a tree shows, or the column of a cascader that the trail leads to.
func (t *tree) rows(ctx context.Context) ([]treeRow, error) {
	args := pagejs.ListArgs{ScrollFor: scrollTime(ctx)}
	if t.columns {
		args.Column = len(t.trail) + 1
	}
	list, err := pagejs.ListOptions.Call(ctx, t.widget, args)
	t.multiple, t.partial = t.multiple || list.Multiple, t.partial || !list.Complete && len(list.Rows) > 0
	rows := make([]treeRow, len(list.Rows))
	var parents []treeRow
	for i, row := range list.Rows {
		for len(parents) > 0 && row.Indent < parents[len(parents)-1].Indent+minIndent {
			parents = parents[:len(parents)-1]
		}
		row.Chosen = row.Chosen || t.byChips && row.Shown
		above := t.trail
		if len(parents) > 0 {
			above = parents[len(parents)-1].path
		}
		rows[i] = treeRow{row, append(slices.Clone(above), row.Label), args.Column}
		parents = append(parents, rows[i])
	}
	return rows, err
}

func (t *tree) parts(ctx context.Context, row treeRow) (pagejs.OptionParts, error) {
	return pagejs.ReachOption.Call(ctx, t.widget, pagejs.ReachArgs{Column: row.column, Label: row.Label, Top: row.Top})
}

// below opens the branches along a path, and returns the rows that are then shown below it.
func (t *tree) below(ctx context.Context, path []string) ([]treeRow, error) {
	if t.columns && slices.Equal(t.trail, path) || len(path) == 0 {
		t.trail = slices.Clone(path)
		return t.rows(ctx)
	}
	branch, err := t.row(ctx, path)
	if err != nil {
		return nil, err
	}
	if branch.Closed {
		parts, err := t.parts(ctx, branch)
		if err == nil {
			err = t.pressWhenReady(ctx, t.widget.With(parts.Opener))
		}
		if err != nil {
			return nil, err
		}
		t.Settle(ctx)
	}
	if t.columns {
		t.trail = slices.Clone(path)
	}
	var rows []treeRow
	_ = locate.Retry(ctx, widgetTimeout, func() error {
		rows, err = t.rows(ctx)
		if rows = slices.DeleteFunc(rows, func(row treeRow) bool { return !row.within(path) || len(row.path) == len(path) }); err != nil ||
			len(rows) > 0 {
			return nil
		}
		return errNotYet
	})
	t.partial = t.partial || len(rows) == 0
	return rows, err
}

// row returns the row at a path as it is now, and opens what hides it.
func (t *tree) row(ctx context.Context, path []string) (treeRow, error) {
	at := func(row treeRow) bool { return slices.Equal(row.path, path) }
	parent := path[:len(path)-1]
	if t.columns && len(t.trail) > len(parent) && slices.Equal(t.trail[:len(parent)], parent) {
		t.trail = t.trail[:len(parent)]
	}
	rows, err := t.rows(ctx)
	if err == nil && !slices.ContainsFunc(rows, at) {
		rows, err = t.below(ctx, parent)
	}
	if index := slices.IndexFunc(rows, at); index >= 0 || err != nil {
		return append(rows, treeRow{})[max(index, 0)], err
	}
	return treeRow{}, fault.New(fault.NoEffect, "the list no longer shows %q", text.Clean(strings.Join(path, pathSeparator))).
		WithHint("Take a snapshot to see what the page made of it.")
}

// pathKey is the form in which two paths count as the same.
func pathKey(path string) string {
	steps := strings.Split(strings.ToLower(path), "/")
	for i, step := range steps {
		steps[i] = strings.Join(strings.Fields(step), " ")
	}
	return strings.Join(steps, "/")
}

// matches returns the rows that have the very label, or else the whole path, or else end in the path.
func matches(rows []treeRow, wanted string) []treeRow {
	key := pathKey(wanted)
	for _, fits := range []func(treeRow) bool{
		func(row treeRow) bool { return row.String() == wanted && len(row.path) == 1 },
		func(row treeRow) bool { return row.Label == wanted },
		func(row treeRow) bool { return pathKey(row.Label) == key },
		func(row treeRow) bool { return pathKey(row.String()) == key },
		func(row treeRow) bool {
			for from := range row.path {
				if pathKey(strings.Join(row.path[from:], "/")) == key {
					return true
				}
			}
			return false
		},
	} {
		if fitting := slices.DeleteFunc(slices.Clone(rows), func(row treeRow) bool { return !fits(row) }); len(fitting) > 0 {
			return fitting
		}
	}
	return nil
}

// find returns the one row that a label or a path means. It chooses nothing.
func (t *tree) find(ctx context.Context, wanted string) (treeRow, error) {
	known, err := t.below(ctx, nil)
	key := pathKey(wanted)
	leadsThere := func(row treeRow) bool { return row.Closed && strings.HasPrefix(key, pathKey(row.String())+"/") }
	closed := func(row treeRow) bool { return row.Closed && (!row.Disabled || !t.columns) }
	if err == nil && t.searchBox != 0 && len(known) > fewBranches && len(matches(known, wanted)) == 0 &&
		!slices.ContainsFunc(known, leadsThere) {
		var found []treeRow
		if found, err = t.search(ctx, wanted); len(found) > 1 {
			return treeRow{}, errSeveralRows(found)
		}
		if err == nil && len(found) == 1 {
			return t.row(ctx, found[0].path)
		}
	}
	for opened := 0; err == nil; opened++ {
		found := matches(known, wanted)
		next := slices.IndexFunc(known, leadsThere)
		if next < 0 {
			next = slices.IndexFunc(known, closed)
		}
		if len(found) > 1 {
			return treeRow{}, errSeveralRows(found)
		}
		if len(found) == 1 && (next < 0 || opened >= fewBranches || pathKey(found[0].String()) == key) {
			return found[0], nil
		}
		if next < 0 || opened >= maxBranches || scrollTime(ctx) < 2*widgetTimeout.Milliseconds() {
			if len(found) == 1 {
				return found[0], nil
			}
			labels := make([]string, len(known))
			for i, row := range known {
				labels[i] = row.String()
			}
			return treeRow{}, pagejs.ReportMissing.Run(ctx, t.widget,
				pagejs.MissingArgs{Wanted: wanted, Labels: labels, Complete: next < 0 && !t.partial})
		}
		var inner []treeRow
		inner, err = t.below(ctx, known[next].path)
		known[next].Closed = false
		known = append(known, inner...)
	}
	return treeRow{}, err
}

// search asks the dropdown's search box where a label is, and leaves the box as it was.
func (t *tree) search(ctx context.Context, label string) ([]treeRow, error) {
	restore, err := t.typeSearch(ctx, t.searchBox, label)
	if err != nil {
		return nil, err
	}
	rows, err := t.rows(ctx)
	if err != nil {
		return nil, err
	}
	if t.columns { // A cascader lists what it finds as whole paths.
		for i, row := range rows {
			rows[i].path = strings.Split(row.Label, pathSeparator)
		}
	}
	if err = restore(); err == nil {
		err = t.reopen(ctx)
	}
	return matches(rows, label), err
}

func errSeveralRows(rows []treeRow) error {
	const maxCandidates = 30
	var candidates []map[string]string
	for _, row := range rows[:min(len(rows), maxCandidates)] {
		candidates = append(candidates, map[string]string{"label": text.Clean(row.String())})
	}
	return fault.New(fault.Ambiguous, "a value fits %d options", len(rows)).WithHint("Give the whole path of one.").
		With("candidates", candidates)
}
