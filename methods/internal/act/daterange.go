package act

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"browserd/browsermgr"
	"browserd/browsermgr/pagejs"
	"browserd/internal/fault"
)

// enterDates fills a range of dates, one end of it, or a button that opens a calendar. It reports
// false for one date in an ordinary input, and for a value that is no date.
func (a *Action) enterDates(ctx context.Context, f field, dates []string, entry Entry) (held string, handled bool, err error) {
	if dates == nil {
		return "", false, nil
	}
	ends, err := pagejs.DateEnds.Call(ctx, f.node, nil)
	if err != nil {
		return "", true, err
	}
	nodes := make([]browsermgr.Node, len(ends))
	for i, end := range ends {
		nodes[i] = f.node.With(end.ID)
	}
	own := slices.Index(nodes, f.node)
	set := func(values []string) error { return a.setDateEnds(ctx, f, ends, values) }
	switch {
	case len(ends) == 2 && len(dates) == 2:
		err = set(dates)
		return f.shown(spellEnds(ends)), true, err
	case own < 0:
		return "", false, nil
	case len(ends) == 2:
		err = a.setEnd(nodes, own, dates[0], set)
		return f.shown(ends[own].Value), true, err
	case f.Kind == "text" && len(dates) == 1 || f.Kind == "":
		return "", false, nil
	}
	return a.enterInOneField(ctx, f, ends[0], dates, entry)
}

// enterInOneField types a range in the pattern that the field states, or else picks the dates.
func (a *Action) enterInOneField(ctx context.Context, f field, was pagejs.DateEnd, dates []string, entry Entry) (string, bool, error) {
	spelled, joiner, err := a.spellDates(ctx, f.node, dates)
	if err != nil {
		return "", true, err
	}
	if spelled != nil && (len(dates) == 1 || joiner != "") && !was.ReadOnly {
		entry.Blur = true
		held, err := a.enter(ctx, f, strings.Join(spelled, joiner), entry)
		if err == nil {
			_, err = a.leave(ctx, f, dates[0])
		}
		if !fault.Is(err, fault.ValueRejected) {
			return held, true, err
		}
	}
	held, opened, err := a.pickDates(ctx, f, dates)
	if fault.Is(err, fault.ValueRejected) && !was.ReadOnly {
		if now, read, _ := Peek(ctx, a, f.node, pagejs.RawValue, nil); read && now != was.Value {
			now, _, _ = a.write(ctx, &f, was.Value, false, false, true)
			err = f.refusal(now, "did not take the range from its calendar", allowedDatesHint)
		}
	}
	if !opened && err == nil && f.Kind == "text" && !f.Suggests && !was.ReadOnly && was.Date != "" {
		// Taken for a dropdown, it would have the dates typed into it as a search.
		if _, err = a.leave(ctx, f, dates[0]); err == nil {
			err = f.refusal(was.Value, "holds one date, and showed no way to take two", "Give each end of the range its own date.")
		}
	}
	return held, opened || err != nil, err
}

// spellDates returns the dates in the pattern that a field states, or nil if it states none, and what
// it puts between two dates.
func (a *Action) spellDates(ctx context.Context, node browsermgr.Node, dates []string) (spelled []string, joiner string, err error) {
	spelled = make([]string, len(dates))
	for i, date := range dates {
		if date == "" {
			continue
		}
		read, err := pagejs.ReadDate.Call(ctx, node, pagejs.ValueArgs{Value: date})
		if err != nil || read.Spelled == "" {
			return nil, "", err
		}
		spelled[i], joiner = read.Spelled, read.Joiner
	}
	return spelled, joiner, nil
}

func spellEnds(ends []pagejs.DateEnd) string {
	if ends[0].Value == "" && ends[1].Value == "" {
		return ""
	}
	return ends[0].Value + " – " + ends[1].Value
}

// layoutOfEnds returns the one numeric layout that the ends' texts can be read in, or "".
func layoutOfEnds(ends []pagejs.DateEnd) string {
	var fitting []string
	for _, order := range []string{"2006-01-02", "01-02-2006", "02-01-2006"} {
		for _, mark := range []string{"-", "/", "."} {
			layout := strings.ReplaceAll(order, "-", mark)
			if !slices.ContainsFunc(ends, func(end pagejs.DateEnd) bool {
				_, err := time.Parse(layout, end.Value)
				return err != nil && end.Value != ""
			}) {
				fitting = append(fitting, layout)
			}
		}
	}
	if len(fitting) != 1 {
		return ""
	}
	return fitting[0]
}

func parseEnds(ends []pagejs.DateEnd, layout string) {
	for i, end := range ends {
		if date, err := time.Parse(layout, end.Value); err == nil && layout != "" {
			ends[i].Date = date.Format(time.DateOnly)
		}
	}
}

// setDateEnds sets those of two inputs that have a date, and updates ends. The other must stay as it
// is. If either holds something else once the picker is left, both go back.
func (a *Action) setDateEnds(ctx context.Context, f field, ends []pagejs.DateEnd, dates []string) error {
	layout := layoutOfEnds(ends)
	parseEnds(ends, layout)
	before := slices.Clone(ends)
	first, last := cmp.Or(dates[0], ends[0].Date), cmp.Or(dates[1], ends[1].Date)
	if last != "" && first > last {
		return f.refusal(spellEnds(ends), "is part of a range that would end before it starts", bothEndsHint)
	}
	if first == ends[0].Date && last == ends[1].Date {
		return nil
	}
	typed, _, err := a.spellDates(ctx, f.node.With(ends[0].ID), dates)
	if err != nil {
		return err
	}
	if typed == nil && layout != "" {
		typed = make([]string, len(dates))
		for i, date := range dates {
			if day, err := time.Parse(time.DateOnly, date); err == nil {
				typed[i] = day.Format(layout)
			}
		}
	}
	picked := dates
	if typed == nil || ends[0].ReadOnly {
		picked = []string{first, last} // Many calendars take a range only as two clicks.
	}
	failure := a.visitEnds(ctx, f, ends, picked, typed)
	if failure != nil && !fault.Is(failure, fault.ValueRejected) {
		return failure
	}
	if holds, err := holdsDates(ctx, f, before, ends, dates); holds || err != nil {
		return err
	}
	if spellEnds(ends) != spellEnds(before) {
		parseEnds(ends, layout)
		err := a.visitEnds(ctx, f, ends, []string{before[0].Date, before[1].Date}, []string{before[0].Value, before[1].Value})
		if err != nil && !fault.Is(err, fault.ValueRejected) {
			return err
		}
	} else if failure != nil {
		return failure
	}
	reason, hint := "did not keep those dates", allowedDatesHint
	if slices.Contains(dates, "") {
		reason, hint = "did not keep that date with the other end as it was", bothEndsHint
	}
	restored := spellEnds(ends) == spellEnds(before)
	if !restored {
		reason += ", and did not take its old dates back"
	}
	return fault.From(f.refusal(spellEnds(ends), reason, hint)).With("restored", restored)
}

// holdsDates reports whether each end shows its date, or is as it was if it was given none.
func holdsDates(ctx context.Context, f field, before, ends []pagejs.DateEnd, dates []string) (bool, error) {
	for i, end := range ends {
		if dates[i] == "" && end.Value != before[i].Value {
			return false, nil
		} else if dates[i] != "" {
			now, err := pagejs.ShowsDates.Call(ctx, f.node.With(end.ID), pagejs.DatesArgs{Values: dates[i : i+1]})
			if err != nil || !now.Shows {
				return false, err
			}
		}
	}
	return true, nil
}

// visitEnds types each end's text, if there are texts and it takes any, or else picks its date. It
// leaves the picker only after both, since that is when a range is checked, and then updates ends.
func (a *Action) visitEnds(ctx context.Context, f field, ends []pagejs.DateEnd, dates, texts []string) (failure error) {
	order := []int{0, 1}
	if texts != nil && !ends[0].ReadOnly && ends[1].Date != "" && dates[0] > ends[1].Date {
		order = []int{1, 0} // A start after the end would be dropped.
	}
	for _, i := range order {
		end := ends[i]
		input := field{Field: pagejs.Field{ID: end.ID, Kind: "text", Label: end.Label}, node: f.node.With(end.ID)}
		typed := texts != nil && !end.ReadOnly
		if failure != nil || dates[i] == "" && (!typed || texts[i] == "") {
			continue
		}
		if failure = a.Permit(ctx, input.node); failure == nil && typed {
			failure = a.typeEnd(ctx, input, texts[i])
		} else if failure == nil {
			failure = a.pickEnd(ctx, input, dates[i])
		}
	}
	if failure != nil && !fault.Is(failure, fault.ValueRejected) {
		return failure
	}
	for _, end := range ends {
		if err := a.leaveEnd(ctx, f.node.With(end.ID)); err != nil {
			return err
		}
	}
	a.Settle(ctx)
	now, err := pagejs.DateEnds.Call(ctx, f.node.With(ends[0].ID), nil)
	copy(ends, now)
	return cmp.Or(err, failure)
}

func (a *Action) typeEnd(ctx context.Context, input field, text string) error {
	a.restPointer(ctx, input)
	if _, _, err := a.write(ctx, &input, text, false, false, false); err != nil {
		return err
	}
	return a.Press(ctx, Chord{key: "Tab"})
}

// pickEnd clicks an input, unless the picker has moved on to it by itself, and then the date. An
// input without a calendar has the date typed.
func (a *Action) pickEnd(ctx context.Context, input field, date string) error {
	state, err := pagejs.ElementState.Call(ctx, input.node, nil)
	open := false
	if err == nil && state.Focused {
		open, err = pagejs.HasCalendar.Call(ctx, input.node, nil)
	}
	if err == nil && !open {
		err = a.press(ctx, input.node, Press{})
		a.Settle(ctx)
	}
	if err == nil {
		open, err = a.pickDate(ctx, input, date)
	}
	switch {
	case err != nil:
		return err
	case !open:
		return a.typeEnd(ctx, input, date)
	}
	defer a.restPointer(ctx, input)
	return a.confirmCalendar(ctx, input)
}

// leaveEnd takes the focus from an input, if it has it, with the key that pickers take as an answer.
func (a *Action) leaveEnd(ctx context.Context, input browsermgr.Node) error {
	state, err := pagejs.ElementState.Call(ctx, input, nil)
	if err != nil || !state.Focused {
		return err
	}
	return a.Press(ctx, Chord{key: "Tab"})
}
