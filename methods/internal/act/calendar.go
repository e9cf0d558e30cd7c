package act

import (
	"context"

	"browserd/internal/fault"
)

const maxMonthSteps = 1500

// pickDate fills a read-only input through the calendar that it opens. tried is false if the value is no date or no calendar opens.
func (a *Action) pickDate(ctx context.Context, f field, value string) (held string, tried bool, err error) {
	var step struct {
		Date, Day bool
		ID        int
	}
	document := f.node.With(0)
	look := func() error {
		step.ID = 0
		return document.Call(ctx, "stepToDate", map[string]string{"value": value}, &step)
	}
	if err := look(); err != nil || !step.Date {
		return "", err != nil, err
	}
	if step.ID == 0 {
		if err = a.press(ctx, f.node, Press{}); err == nil {
			a.Settle(ctx)
			err = look()
		}
		if err != nil || step.ID == 0 {
			return "", err != nil, err
		}
	}
	for steps := 0; err == nil && step.ID != 0 && steps < maxMonthSteps; steps++ {
		if err = a.pressWhenReady(ctx, document.With(step.ID)); step.Day {
			break
		}
		if err == nil {
			err = look()
		}
	}
	if err != nil && !fault.Is(err, fault.NotActionable) {
		return "", true, err
	}
	var shows bool
	if _, err = a.Peek(ctx, f.node, "value", nil, &held); err == nil {
		_, err = a.Peek(ctx, f.node, "showsDate", map[string]string{"value": value}, &shows)
	}
	if err == nil && !shows {
		_ = a.Press(ctx, Chord{key: "Escape"})
		err = f.rejection(held, "has a calendar that does not offer that date")
	}
	return f.shown(held), true, err
}
