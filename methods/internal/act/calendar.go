package act

import (
	"context"

	"browserd/internal/fault"
	"browserd/methods/internal/locate"
)

// calendarStep is what a calendar offers on the way to a date.
type calendarStep struct {
	Open, More bool
	// ID is what to click next: the day, or a month button while the day is some months Ahead.
	ID, Ahead int
}

// enterDate fills a text input with a date: in the pattern that it states, or through the calendar that it opens,
// since a picker with another pattern would keep the text and not understand it. Failing both, the value is typed as it is.
func (a *Action) enterDate(ctx context.Context, f field, value string, entry Entry) (string, error) {
	var read struct {
		Date    bool
		Spelled string
	}
	args := map[string]string{"value": value}
	if err := f.node.Call(ctx, "readDate", args, &read); err != nil {
		return "", err
	}
	if read.Date && (read.Spelled == "" || f.ReadOnly) {
		if err := a.press(ctx, f.node, Press{}); err != nil {
			return "", err
		}
		a.Settle(ctx)
		if opened, err := a.pickDate(ctx, f, args); err != nil {
			return "", err
		} else if opened {
			return a.confirmDate(ctx, f, args)
		}
		// A mask shows its pattern only once it has the focus.
		if err := f.node.Call(ctx, "readDate", args, &read); err != nil {
			return "", err
		}
	}
	if read.Spelled != "" {
		value = read.Spelled
	}
	return a.enter(ctx, f, value, entry)
}

// pickDate clicks the date in the field's calendar, if one is open.
func (a *Action) pickDate(ctx context.Context, f field, args map[string]string) (opened bool, err error) {
	for former := 0; ; {
		var step calendarStep
		if err := f.node.Call(ctx, "stepToDate", args, &step); err != nil || !step.Open && !opened {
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
			if _, err = a.leave(ctx, f, args["value"]); err != nil {
				return true, err
			}
			return true, f.rejection(f.Value, "has a calendar that does not offer that date")
		case err != nil || step.Ahead == 0:
			return true, err
		}
		a.Settle(ctx)
	}
}

func (a *Action) confirmDate(ctx context.Context, f field, args map[string]string) (string, error) {
	held := args["value"]
	err := locate.Retry(ctx, widgetTimeout, func() error {
		shows := true
		_, err := a.Peek(ctx, f.node, "value", nil, &held)
		if err == nil {
			_, err = a.Peek(ctx, f.node, "showsDate", args, &shows)
		}
		if err != nil || shows {
			return err
		}
		return locate.Transient(f.rejection(held, "did not take the date from its calendar"))
	})
	if err != nil {
		return "", err
	}
	a.Settle(ctx)
	_, err = a.leave(ctx, f, args["value"])
	return f.shown(held), err
}
