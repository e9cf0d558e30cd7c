package act

import (
	"context"
	"slices"
	"time"

	"browserd/browsermgr"
	"browserd/browsermgr/pagejs"
	"browserd/internal/fault"
	"browserd/internal/text"
	"browserd/methods/internal/locate"
)

const maxListScrolls = 200

var errNotYet = locate.Transient(fault.New(fault.NotFound, "the option is not shown"))

// pickAll uses a dropdown widget as a person does: open it, search or scroll, click, and look at the result.
func (a *Action) pickAll(ctx context.Context, widget browsermgr.Node, values []string) ([]string, error) {
	held, err := a.chipsOf(ctx, widget)
	if err != nil {
		return nil, err
	}
	if len(values) == 0 && held.Chips == nil {
		return nil, fault.New(fault.ValueRejected, "this dropdown cannot be emptied by choosing nothing").
			WithHint("Click its clear button.")
	}
	labels, err := a.pickMissing(ctx, widget, values, held)
	if err == nil {
		err = a.dropOthers(ctx, widget, labels)
	}
	if a.closeList(ctx, widget); fault.Is(err, fault.NotFound, fault.ValueRejected) {
		err = fault.From(err).With("value", field{}.shown(a.Filled(ctx, widget).value))
	}
	return labels, err
}

// pickMissing clicks the options that the widget does not hold yet, and returns the labels of all.
func (a *Action) pickMissing(ctx context.Context, widget browsermgr.Node, values []string, held pagejs.Chips) ([]string, error) {
	if err := pagejs.BeginChoosing.Run(ctx, widget, pagejs.ChoiceArgs{Values: append([]string{}, values...)}); err != nil {
		return nil, err
	}
	labels := []string{}
	var last pagejs.Choice
	for _, wanted := range values {
		if label, there := findChip(held, wanted); there {
			labels = append(labels, label)
			continue
		}
		option, err := a.showOption(ctx, widget, wanted)
		if err == nil {
			last, err = a.clickOption(ctx, widget, option, wanted)
		}
		if err == nil && len(labels) > 0 && !option.Multiple { // A list that takes one option has now dropped the first.
			if _, lost := a.confirm(ctx, widget, pagejs.FoundOption{Label: labels[0]}, values[0]); lost != nil {
				err = fault.New(fault.ValueRejected, "the dropdown takes only one option; it holds %q", text.Clean(option.Label)).
					WithHint("Give one value.")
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
			if _, _, err := Peek(ctx, a, widget, pagejs.Settle, pagejs.SettleArgs{}); err != nil {
				return nil, err
			}
			if seen, _ := findOption(ctx, widget, chosen.Label, false, false); seen.Selected {
				return nil, errStillSelected(chosen.Label)
			}
		}
	}
	return labels, nil
}

func findOption(ctx context.Context, widget browsermgr.Node, wanted string, scroll, mustFind bool) (pagejs.FoundOption, error) {
	return pagejs.FindOption.Call(ctx, widget, pagejs.FindOptionArgs{Wanted: wanted, Scroll: scroll, MustFind: mustFind})
}

// awaitOption looks for the option until enough returns true or the timeout ends, and returns the last result.
func (a *Action) awaitOption(
	ctx context.Context, widget browsermgr.Node, wanted string, timeout time.Duration, enough func(pagejs.FoundOption) bool,
) (seen pagejs.FoundOption, err error) {
	_ = locate.Retry(ctx, timeout, func() error {
		if seen, err = findOption(ctx, widget, wanted, false, false); err != nil || enough(seen) {
			return nil
		}
		return errNotYet
	})
	return seen, err
}

// showOption brings an option into the widget's list, or fails with the options that there are.
func (a *Action) showOption(ctx context.Context, widget browsermgr.Node, wanted string) (pagejs.FoundOption, error) {
	seen, err := findOption(ctx, widget, wanted, false, false)
	if err == nil && !seen.Open {
		var opener int
		if opener, err = pagejs.DropdownOpener.Call(ctx, widget, nil); err == nil {
			err = a.press(ctx, widget.With(opener), Press{})
		}
		if err == nil {
			a.Settle(ctx)
			seen, err = a.awaitOption(ctx, widget, wanted, widgetTimeout, func(now pagejs.FoundOption) bool {
				return now.Open || now.Search != 0
			})
		}
	}
	if err == nil && seen.ID == 0 && seen.Search != 0 {
		return a.search(ctx, widget, widget.With(seen.Search), wanted)
	}
	for scrolls := 0; err == nil && seen.ID == 0; scrolls++ {
		seen, err = findOption(ctx, widget, wanted, true, scrolls > 0 && !seen.Scrolled || scrolls > maxListScrolls)
	}
	return seen, err
}

// search types into a dropdown's search box. If that finds nothing, the box gets its old text back.
func (a *Action) search(ctx context.Context, widget, box browsermgr.Node, wanted string) (pagejs.FoundOption, error) {
	inspected, err := pagejs.InspectField.Call(ctx, box, pagejs.InspectFieldArgs{Itself: true})
	f := field{Field: inspected, node: box}
	if err != nil {
		return pagejs.FoundOption{}, err
	}
	if _, _, err = a.write(ctx, &f, wanted, true, false, false); err != nil {
		return pagejs.FoundOption{}, err
	}
	seen, err := a.awaitOption(ctx, widget, wanted, a.Config.FindTimeout.Duration()/2, func(now pagejs.FoundOption) bool {
		return now.ID != 0
	})
	if err != nil || seen.ID != 0 {
		return seen, err
	}
	_, missing := findOption(ctx, widget, wanted, false, true)
	if _, _, err = a.write(ctx, &f, f.Value, true, false, false); err == nil {
		// The whole list says more than the empty result of the search.
		if seen, err = findOption(ctx, widget, wanted, false, false); err == nil && seen.Open {
			return findOption(ctx, widget, wanted, false, true)
		}
	}
	return pagejs.FoundOption{}, missing
}

// clickOption clicks an option and waits for the widget to show it as chosen.
func (a *Action) clickOption(
	ctx context.Context, widget browsermgr.Node, option pagejs.FoundOption, wanted string,
) (outcome pagejs.Choice, err error) {
	if !option.Multiple || !option.Selected { // A second click would take it out again.
		err = locate.Retry(ctx, widgetTimeout, func() error {
			err := a.press(ctx, widget.With(option.ID), Press{})
			if !fault.Is(err, fault.StaleRef) {
				return waitable(err)
			}
			if redrawn, _ := findOption(ctx, widget, wanted, false, false); redrawn.ID != 0 {
				option = redrawn
			}
			return locate.Transient(err)
		})
	}
	if err == nil {
		outcome, err = a.confirm(ctx, widget, option, wanted)
	}
	return outcome, err
}

func (a *Action) confirm(
	ctx context.Context, widget browsermgr.Node, option pagejs.FoundOption, wanted string,
) (outcome pagejs.Choice, err error) {
	args := pagejs.ReadChoiceArgs{Label: option.Label, Wanted: wanted, Option: option.ID}
	err = locate.Retry(ctx, widgetTimeout, func() error {
		now, read, err := Peek(ctx, a, widget, pagejs.ReadChoice, args)
		if read {
			outcome = now
		}
		if !read || outcome.Taken {
			return err
		}
		held := text.Clean(outcome.Value)
		return locate.Transient(fault.New(fault.NoEffect, "option %q was clicked, but the dropdown shows %q", option.Label, held).
			WithHint("Take a snapshot to see what the page made of it.").With("value", held))
	})
	return outcome, err
}

// closeList shuts a list that stays open. Escape is the last resort, since it may also close the
// modal around the widget.
func (a *Action) closeList(ctx context.Context, widget browsermgr.Node) {
	var state pagejs.Choice
	open := func() bool {
		_, _, _ = Peek(ctx, a, widget, pagejs.Settle, pagejs.SettleArgs{})
		state, _, _ = Peek(ctx, a, widget, pagejs.ReadChoice, pagejs.ReadChoiceArgs{})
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
	if err := pagejs.BeginChoosing.Run(ctx, f.node, pagejs.ChoiceArgs{Values: []string{value}}); err != nil {
		return "", err
	}
	if _, err := a.enter(ctx, f, value, Entry{}); err != nil {
		return "", err
	}
	a.Settle(ctx)
	option, err := a.awaitOption(ctx, f.node, value, widgetTimeout/2, func(now pagejs.FoundOption) bool { return now.ID != 0 })
	if err == nil && option.ID == 0 { // A debounced search has only now sent its request.
		a.Settle(ctx)
		option, err = findOption(ctx, f.node, value, false, false)
	}
	if err != nil {
		return "", err
	}
	if option.ID != 0 {
		a.readBack = FilledValue{} // The suggestion takes the place of what was typed.
		_, err := a.clickOption(ctx, f.node, option, value)
		return text.Clean(option.Label), err
	}
	// A field that accepts only its options empties itself when it is left.
	_, missing := findOption(ctx, f.node, value, false, true)
	held, err := a.enter(ctx, f, value, Entry{Blur: true})
	if fault.Is(err, fault.ValueRejected) && fault.Is(missing, fault.NotFound) {
		return "", missing
	}
	return held, err
}
