package act

import (
	"context"
	"slices"
	"time"

	"browserd/browsermgr"
	"browserd/internal/fault"
	"browserd/internal/text"
	"browserd/methods/internal/locate"
)

const maxListScrolls = 200

// sighting is what a dropdown shows when an option is looked for.
type sighting struct {
	ID                       int
	Label                    string
	Open, Multiple, Selected bool
	// Search is the input that filters the list.
	Search   int
	Scrolled bool
}

// readBack is a dropdown after an option was clicked.
type readBack struct {
	Taken, Open bool
	Value       string
	// CloseByClick is set in a modal, unless the click could take a chosen item out.
	CloseByClick bool
	// Chosen lists the selected options of a list that takes several.
	Chosen []struct {
		ID    int
		Label string
	}
}

var errNotYet = locate.Transient(fault.New(fault.NotFound, "the option is not shown"))

// pickAll works a dropdown widget as a person does: open it, search or scroll, click, and look at the result.
func (a *Action) pickAll(ctx context.Context, widget browsermgr.Node, values []string) ([]string, error) {
	held, err := a.chipsOf(ctx, widget)
	if err != nil {
		return nil, err
	}
	if len(values) == 0 && held.Chips == nil {
		return nil, fault.New(fault.ValueRejected, "this dropdown cannot be emptied by choosing nothing").WithHint("Click its clear button.")
	}
	labels, err := a.pickMissing(ctx, widget, values, held)
	if err == nil {
		err = a.dropOthers(ctx, widget, labels)
	}
	if a.closeList(ctx, widget); fault.Is(err, fault.NotFound, fault.ValueRejected) {
		err = fault.From(err).With("value", field{}.shown(a.Holding(ctx, widget).value))
	}
	return labels, err
}

// pickMissing clicks the options that the widget does not hold yet, and returns the labels of all.
func (a *Action) pickMissing(ctx context.Context, widget browsermgr.Node, values []string, held chips) ([]string, error) {
	if err := widget.Call(ctx, "beginChoosing", map[string][]string{"values": append([]string{}, values...)}, nil); err != nil {
		return nil, err
	}
	labels := []string{}
	var last readBack
	for _, wanted := range values {
		if label, there := held.find(wanted); there {
			labels = append(labels, label)
			continue
		}
		option, err := a.reveal(ctx, widget, wanted)
		if err == nil {
			last, err = a.take(ctx, widget, option, wanted)
		}
		if err == nil && len(labels) > 0 && !option.Multiple { // A list that takes one option has now dropped the first.
			if a.confirm(ctx, widget, sighting{Label: labels[0]}, values[0], &readBack{}) != nil {
				err = fault.New(fault.ValueRejected, "the dropdown takes only one option; it holds %q", text.Clean(option.Label)).WithHint("Give one value.")
			}
		}
		if err != nil {
			return nil, err
		}
		labels = append(labels, option.Label)
	}
	if now, err := a.chipsOf(ctx, widget); err != nil || now.Chips != nil {
		return labels, err
	}
	for _, chosen := range last.Chosen {
		if !slices.Contains(labels, chosen.Label) {
			if err := a.pressWhenReady(ctx, widget.With(chosen.ID)); err != nil {
				return nil, err
			}
			if _, err := a.Peek(ctx, widget, "settle", nil, nil); err != nil {
				return nil, err
			}
			if seen, _ := a.sight(ctx, widget, chosen.Label, false, false); seen.Selected {
				return nil, stillHolds(chosen.Label)
			}
		}
	}
	return labels, nil
}

func (a *Action) sight(ctx context.Context, widget browsermgr.Node, wanted string, scroll, insist bool) (seen sighting, err error) {
	err = widget.Call(ctx, "findOption", map[string]any{"wanted": wanted, "scroll": scroll, "insist": insist}, &seen)
	return seen, err
}

// awaitSight looks until enough holds or patience runs out, and returns the last sighting.
func (a *Action) awaitSight(ctx context.Context, widget browsermgr.Node, wanted string, patience time.Duration, enough func(sighting) bool) (seen sighting, err error) {
	_ = locate.Retry(ctx, patience, func() error {
		if seen, err = a.sight(ctx, widget, wanted, false, false); err != nil || enough(seen) {
			return nil
		}
		return errNotYet
	})
	return seen, err
}

// reveal brings an option into the widget's list, or fails with the options that there are.
func (a *Action) reveal(ctx context.Context, widget browsermgr.Node, wanted string) (sighting, error) {
	seen, err := a.sight(ctx, widget, wanted, false, false)
	if err == nil && !seen.Open {
		var grip int
		if err = widget.Call(ctx, "gripOf", nil, &grip); err == nil {
			err = a.press(ctx, widget.With(grip), Press{})
		}
		if err == nil {
			a.Settle(ctx)
			seen, err = a.awaitSight(ctx, widget, wanted, widgetTimeout, func(now sighting) bool { return now.Open || now.Search != 0 })
		}
	}
	if err == nil && seen.ID == 0 && seen.Search != 0 {
		return a.search(ctx, widget, widget.With(seen.Search), wanted)
	}
	for scrolls := 0; err == nil && seen.ID == 0; scrolls++ {
		seen, err = a.sight(ctx, widget, wanted, true, scrolls > 0 && !seen.Scrolled || scrolls > maxListScrolls)
	}
	return seen, err
}

// search types into a dropdown's search box. If that finds nothing, the box gets its old text back.
func (a *Action) search(ctx context.Context, widget, box browsermgr.Node, wanted string) (sighting, error) {
	f := field{node: box}
	err := box.Call(ctx, "field", map[string]bool{"itself": true}, &f)
	if err != nil {
		return sighting{}, err
	}
	if _, _, err = a.write(ctx, &f, wanted, true, false, false); err != nil {
		return sighting{}, err
	}
	seen, err := a.awaitSight(ctx, widget, wanted, a.Config.FindTimeout.Duration()/2, func(now sighting) bool { return now.ID != 0 })
	if err != nil || seen.ID != 0 {
		return seen, err
	}
	_, missing := a.sight(ctx, widget, wanted, false, true)
	if _, _, err = a.write(ctx, &f, f.Value, true, false, false); err == nil {
		// The whole list says more than the empty result of the search.
		if seen, err = a.sight(ctx, widget, wanted, false, false); err == nil && seen.Open {
			return a.sight(ctx, widget, wanted, false, true)
		}
	}
	return sighting{}, missing
}

// take clicks an option and waits for the widget to show it as chosen.
func (a *Action) take(ctx context.Context, widget browsermgr.Node, option sighting, wanted string) (outcome readBack, err error) {
	if !option.Multiple || !option.Selected { // A second click would take it out again.
		err = locate.Retry(ctx, widgetTimeout, func() error {
			err := a.press(ctx, widget.With(option.ID), Press{})
			if !fault.Is(err, fault.StaleRef) {
				return waitable(err)
			}
			if redrawn, _ := a.sight(ctx, widget, wanted, false, false); redrawn.ID != 0 {
				option = redrawn
			}
			return locate.Transient(err)
		})
	}
	if err == nil {
		err = a.confirm(ctx, widget, option, wanted, &outcome)
	}
	return outcome, err
}

func (a *Action) confirm(ctx context.Context, widget browsermgr.Node, option sighting, wanted string, outcome *readBack) error {
	return locate.Retry(ctx, widgetTimeout, func() error {
		read, err := a.Peek(ctx, widget, "readChoice", map[string]any{"label": option.Label, "wanted": wanted, "option": option.ID}, outcome)
		if !read || outcome.Taken {
			return err
		}
		held := text.Clean(outcome.Value)
		return locate.Transient(fault.New(fault.NoEffect, "option %q was clicked, but the dropdown shows %q", option.Label, held).
			WithHint("Take a snapshot to see what the page made of it.").With("value", held))
	})
}

// closeList shuts a list that stays open. Escape is the last resort, since it may also close the modal around the widget.
func (a *Action) closeList(ctx context.Context, widget browsermgr.Node) {
	var state readBack
	open := func() bool {
		state = readBack{}
		_, _ = a.Peek(ctx, widget, "settle", nil, nil)
		_, _ = a.Peek(ctx, widget, "readChoice", map[string]any{"label": "", "wanted": ""}, &state)
		return state.Open
	}
	if !open() {
		return
	}
	if a.Settle(ctx); open() && state.CloseByClick && a.press(ctx, widget, Press{}) == nil {
		a.Settle(ctx)
	}
	if state.Open && open() {
		_ = a.Press(ctx, Chord{key: "Escape"})
	}
}

// suggest fills a field that offers suggestions, and picks the one that is the value if there is one.
func (a *Action) suggest(ctx context.Context, f field, value string) (string, error) {
	if err := f.node.Call(ctx, "beginChoosing", map[string][]string{"values": {value}}, nil); err != nil {
		return "", err
	}
	if _, err := a.enter(ctx, f, value, Entry{}); err != nil {
		return "", err
	}
	a.Settle(ctx)
	option, err := a.awaitSight(ctx, f.node, value, widgetTimeout/2, func(now sighting) bool { return now.ID != 0 })
	if err == nil && option.ID == 0 { // A debounced search has only now sent its request.
		a.Settle(ctx)
		option, err = a.sight(ctx, f.node, value, false, false)
	}
	if err != nil {
		return "", err
	}
	if option.ID != 0 {
		a.readBack = Holding{} // The suggestion takes the place of what was typed.
		_, err := a.take(ctx, f.node, option, value)
		return text.Clean(option.Label), err
	}
	// A field that insists on one of its options empties itself when it is left.
	_, missing := a.sight(ctx, f.node, value, false, true)
	held, err := a.enter(ctx, f, value, Entry{Blur: true})
	if fault.Is(err, fault.ValueRejected) && fault.Is(missing, fault.NotFound) {
		return "", missing
	}
	return held, err
}
