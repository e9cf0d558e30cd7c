package act

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"browserd/browsermgr/pagejs"
	"browserd/internal/fault"
)

// numberIn reads a number that may be formatted, such as $1,250.50.
func numberIn(s string) (float64, bool) {
	plain, ok := amountIn(foldSpace(s))
	if number, err := strconv.ParseFloat(strings.TrimSpace(s), 64); err == nil && strings.ContainsAny(s, "0123456789") {
		return number, true
	}
	number, err := strconv.ParseFloat(plain, 64)
	return number, ok && err == nil
}

func spellNumber(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

// checkLimits refuses a number outside the limits that a field states.
func (f field) checkLimits(limits pagejs.Limits, number float64, held string) error {
	if (limits.Min == nil || number >= *limits.Min) && (limits.Max == nil || number <= *limits.Max) {
		return nil
	}
	return f.refusal(held, rangeOf(limits), "Give a number in that range.")
}

func rangeOf(limits pagejs.Limits) string {
	reason := "takes a number"
	if limits.Min != nil {
		reason += " from " + spellNumber(*limits.Min)
	}
	if limits.Max != nil {
		reason += " up to " + spellNumber(*limits.Max)
	}
	return reason
}

// enterNumber fills a field for numbers. Those that a page builds from a text input round or limit
// their value only when they are left, so they are left and then focused again.
func (a *Action) enterNumber(ctx context.Context, f field, value string, entry Entry) (string, error) {
	number, isNumber := numberIn(value)
	if !isNumber {
		return a.fill(ctx, f, value, entry)
	}
	limits, err := pagejs.NumberLimits.Call(ctx, f.node, nil)
	if err != nil {
		return "", err
	}
	outside := f.checkLimits(limits, number, f.Value)
	if f.Composite == "number" {
		if _, err := strconv.ParseFloat(value, 64); err != nil {
			value = spellNumber(number) // A native input takes no formatting.
		}
		// A native input holds a number outside its limits, and callers test a page's validation that way.
		held, err := a.enter(ctx, f, value, entry)
		if outside != nil && err == nil {
			a.Call.Notice("The field holds the number, but it %s.", rangeOf(limits))
		} else if outside != nil && fault.Is(err, fault.ValueRejected) {
			err = f.checkLimits(limits, number, fmt.Sprint(fault.From(err).Evidence["value"]))
		}
		return held, err
	}
	if outside != nil {
		return "", outside
	}
	place, err := pagejs.FieldPlace.Call(ctx, f.node, nil)
	if err != nil {
		return "", err
	}
	stays := !entry.Blur && place.Cell == 0
	entry.Blur = entry.Blur || stays
	held, err := a.enter(ctx, f, value, entry)
	if err == nil && stays {
		if _, _, err = Peek(ctx, a, f.node, pagejs.FocusElement, nil); fault.Is(err, fault.NotActionable, fault.NoEffect) {
			err = nil // The page has locked or hidden the field on taking the value.
		}
	}
	if fault.Is(err, fault.ValueRejected) {
		return "", f.refusal(fmt.Sprint(fault.From(err).Evidence["value"]), "did not keep "+spellNumber(number),
			"Look near the field for its limits, its step and its decimal mark.")
	}
	return held, err
}
