package act

import (
	"context"

	"browserd/browsermgr/pagejs"
	"browserd/internal/fault"
	"browserd/methods/internal/locate"
)

// enterDate fills a text input with a date: in the pattern that it states, or through the calendar
// that it opens, since a picker with another pattern would keep the text and not understand it.
// Failing both, the value is typed as it is.
func (a *Action) enterDate(ctx context.Context, f field, value string, entry Entry) (string, error) {
	args := pagejs.ValueArgs{Value: value}
	read, err := pagejs.ReadDate.Call(ctx, f.node, args)
	if err != nil {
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
		if read, err = pagejs.ReadDate.Call(ctx, f.node, args); err != nil {
			return "", err
		}
	}
	if read.Spelled != "" {
		value = read.Spelled
	}
	return a.enter(ctx, f, value, entry)
}

// pickDate clicks the date in the field's calendar, if one is open.
func (a *Action) pickDate(ctx context.Context, f field, args pagejs.ValueArgs) (opened bool, err error) {
	for former := 0; ; {
		step, err := pagejs.StepToDate.Call(ctx, f.node, args)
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
			if _, err = a.leave(ctx, f, args.Value); err != nil {
				return true, err
			}
			return true, f.rejection(f.Value, "has a calendar that does not offer that date")
		case err != nil || step.Ahead == 0:
			return true, err
		}
		a.Settle(ctx)
	}
}

func (a *Action) confirmDate(ctx context.Context, f field, args pagejs.ValueArgs) (string, error) {
	held := args.Value
	err := locate.Retry(ctx, widgetTimeout, func() error {
		value, read, err := Peek(ctx, a, f.node, pagejs.RawValue, nil)
		if err != nil {
			return err
		}
		if read {
			held = value
		}
		if shows, read, err := Peek(ctx, a, f.node, pagejs.ShowsDate, args); !read || shows {
			return err
		}
		return locate.Transient(f.rejection(held, "did not take the date from its calendar"))
	})
	if err != nil {
		return "", err
	}
	a.Settle(ctx)
	_, err = a.leave(ctx, f, args.Value)
	return f.shown(held), err
}
