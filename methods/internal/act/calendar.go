package act

import (
	"context"
	"strings"
	"time"

	"browserd/browsermgr/pagejs"
	"browserd/internal/fault"
	"browserd/methods/internal/locate"
)

const allowedDatesHint = "Open its calendar and take a snapshot to see the dates that it offers."

// enterDate fills a text input with a date: in the pattern that it states, or through the calendar
// that it opens, since a picker with another pattern would keep the text and not understand it.
// Failing both, the value is typed as it is. A read-only input may open a list of options instead.
func (a *Action) enterDate(ctx context.Context, f field, value string, entry Entry) (string, error) {
	args := pagejs.ValueArgs{Value: value}
	read, err := pagejs.ReadDate.Call(ctx, f.node, args)
	if err != nil {
		return "", err
	}
	if _, err := time.Parse(time.DateOnly, value); err != nil && isoDate.MatchString(value) && read.Spelled != "" {
		return "", f.refusal(f.Value, "takes a date, and there is no such day", "Write it YYYY-MM-DD.")
	}
	if read.Date && (read.Spelled == "" || f.ReadOnly) {
		if held, opened, err := a.pickDates(ctx, f, []string{value}); opened || err != nil {
			return held, err
		}
		// A mask shows its pattern only once it has the focus.
		if read, err = pagejs.ReadDate.Call(ctx, f.node, args); err != nil {
			return "", err
		}
	}
	if f.ReadOnly && f.MayOpenList && !read.Date && !entry.Append {
		// One that opens no list is refused below, as any read-only field is.
		if selected, err := a.choose(ctx, f, []string{value}); !showedNoOptions(err) {
			return strings.Join(selected, ", "), err
		}
	}
	if read.Spelled != "" {
		value = read.Spelled
	}
	return a.enter(ctx, f, value, entry)
}

func showedNoOptions(err error) bool {
	if !fault.Is(err, fault.NotFound) {
		return false
	}
	options, _ := fault.From(err).Evidence["options"].([]any)
	return len(options) == 0
}

// pickDates opens a field's calendar, and clicks one date or the two ends of a range in it.
func (a *Action) pickDates(ctx context.Context, f field, dates []string) (held string, opened bool, err error) {
	if err := a.press(ctx, f.node, Press{}); err != nil {
		return "", false, err
	}
	for i, date := range dates {
		a.Settle(ctx)
		if opened, err = a.pickDate(ctx, f, date); err != nil || !opened && i == 0 {
			return "", opened, err
		}
	}
	if err := a.confirmCalendar(ctx, f); err != nil {
		return "", true, err
	}
	a.restPointer(ctx, f)
	if _, err = a.awaitDates(ctx, f, dates); err != nil && !fault.Is(err, fault.ValueRejected) {
		return "", true, err
	}
	// A picker may show a date while it is open, and drop it when it is left.
	if _, err = a.leave(ctx, f, dates[0]); err != nil {
		return "", true, err
	}
	a.Settle(ctx)
	held, err = a.awaitDates(ctx, f, dates)
	return held, true, err
}

// pickDate clicks the date in the field's calendar, if one is open.
func (a *Action) pickDate(ctx context.Context, f field, date string) (opened bool, err error) {
	for former := 0; ; {
		step, err := pagejs.StepToDate.Call(ctx, f.node, pagejs.ValueArgs{Value: date})
		if err != nil || !step.Open && !opened {
			return false, err
		}
		if opened = true; step.More {
			continue
		}
		stuck := step.ID == 0 || step.Ahead != 0 && step.Ahead == former
		if former = step.Ahead; !stuck {
			err = a.pressWhenReady(ctx, f.node.With(step.ID))
		}
		switch {
		case stuck || fault.Is(err, fault.NotActionable):
			a.restPointer(ctx, f)
			if _, err = a.leave(ctx, f, date); err != nil {
				return true, err
			}
			now, _, err := Peek(ctx, a, f.node, pagejs.ShowsDates, pagejs.DatesArgs{Values: []string{date}})
			if err != nil {
				return true, err
			}
			return true, f.refusal(now.Held, calendarObstacle(step, date), allowedDatesHint)
		case err != nil || step.Ahead == 0:
			return true, err
		}
		a.Settle(ctx)
	}
}

// restPointer puts the mouse on a field, if it can, since a picker shows the day under the mouse in
// place of its value.
func (a *Action) restPointer(ctx context.Context, f field) { _ = a.Hover(ctx, f.node) }

// calendarObstacle says no more than was seen.
func calendarObstacle(step pagejs.CalendarStep, date string) string {
	switch {
	case step.Disabled:
		return "has a calendar that does not offer " + date
	case step.Ahead != 0:
		return "has a calendar that could not be turned to the month of " + date
	}
	return "has a calendar in which " + date + " could not be clicked"
}

// confirmCalendar presses the OK button of a calendar that has stayed open for it.
func (a *Action) confirmCalendar(ctx context.Context, f field) error {
	a.Settle(ctx)
	button, _, err := Peek(ctx, a, f.node, pagejs.CalendarConfirmation, nil)
	if err != nil || button == 0 {
		return err
	}
	if err = a.pressWhenReady(ctx, f.node.With(button)); fault.Is(err, fault.NotActionable, fault.StaleRef) {
		return nil // It was closing already. The field is read back in any case.
	}
	a.Settle(ctx)
	return err
}

// awaitDates waits for a field to show the dates, and returns its text.
func (a *Action) awaitDates(ctx context.Context, f field, dates []string) (string, error) {
	held := dates[0]
	err := locate.Retry(ctx, widgetTimeout, func() error {
		now, read, err := Peek(ctx, a, f.node, pagejs.ShowsDates, pagejs.DatesArgs{Values: dates})
		if read {
			held = now.Held
		}
		if !read || now.Shows {
			return err
		}
		return locate.Transient(f.refusal(held, "does not show the date that it was given", allowedDatesHint))
	})
	return f.shown(held), err
}
