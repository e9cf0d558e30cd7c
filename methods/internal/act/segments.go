package act

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"browserd/browsermgr/pagejs"
)

// segmentOrder has the day after the year and the month, which decide how high it may go.
var segmentOrder = []string{"year", "month", "day", "hour", "minute", "second", "period"}

// enterSegments types a date or a time into the fields that hold its parts, or one part into its own.
func (a *Action) enterSegments(ctx context.Context, f field, value string) (string, error) {
	before, err := pagejs.ReadSegments.Call(ctx, f.node, nil)
	if err != nil {
		return "", err
	}
	wanted, form := splitIntoSegments(before, value)
	own := slices.IndexFunc(before, func(segment pagejs.Segment) bool { return segment.ID == f.ID })
	onePart := own >= 0 && len(value) <= len("2000")
	if onePart {
		wanted = slices.Clone(before)
		if wanted[own].Text = strings.ToLower(value); wanted[own].Unit == "period" {
			wanted[own].Text = strings.TrimSuffix(wanted[own].Text, "m")
		}
	}
	if wanted == nil || len(before) == 0 {
		return "", f.refusal(spellSegments(before), "takes a real date or time, written "+form, "Give the value in that form.")
	}
	now, err := a.typeSegments(ctx, f, before, wanted)
	switch {
	case err != nil:
		return "", err
	case !slices.EqualFunc(now, wanted, sameSegment):
		shown := spellSegments(now)
		if now, err = a.typeSegments(ctx, f, now, before); err != nil {
			return "", err
		}
		return "", f.refusal(spellSegments(now), fmt.Sprintf("turned the value into %q", shown),
			"Look near the field for the dates that it allows.")
	case onePart:
		return now[own].Text, nil
	}
	return value, nil
}

// splitIntoSegments returns the segments as they are to be, or nil if the value does not fit them,
// and the form that fits. A date alone leaves a time that is there as it is.
func splitIntoSegments(segments []pagejs.Segment, value string) (wanted []pagejs.Segment, form string) {
	has := func(unit string) bool {
		return slices.ContainsFunc(segments, func(segment pagejs.Segment) bool { return segment.Unit == unit })
	}
	layout := ""
	parts := map[string]string{"year": "2006", "month": "-01", "day": "-02", "hour": "T15", "minute": ":04", "second": ":05"}
	for _, unit := range segmentOrder {
		if has(unit) {
			layout += parts[unit]
		}
	}
	layout = strings.TrimLeft(layout, "T-")
	form = strings.NewReplacer("2006", "YYYY", "01", "MM", "02", "DD", "15", "HH", "04", "MM", "05", "SS").Replace(layout)
	dateOnly := has("day") && isoDate.MatchString(value)
	if dateOnly {
		layout = time.DateOnly
	}
	moment, err := time.Parse(layout, strings.Replace(value, " ", "T", 1))
	if err != nil && value != "" {
		return nil, form
	}
	formats := map[string]string{"year": "2006", "month": "01", "day": "02", "hour": "15", "minute": "04", "second": "05", "period": "pm"}
	if has("period") {
		formats["hour"] = "03"
	}
	wanted = slices.Clone(segments)
	for i, segment := range segments {
		switch ofTime := slices.Index(segmentOrder, segment.Unit) > slices.Index(segmentOrder, "day"); {
		case value == "":
			wanted[i].Text = ""
		case !dateOnly || !ofTime:
			wanted[i].Text = strings.TrimSuffix(moment.Format(formats[segment.Unit]), "m")
		case segment.Text == "":
			return nil, form
		}
	}
	return wanted, form
}

func sameSegment(a, b pagejs.Segment) bool {
	return (a.Text == "") == (b.Text == "") && strings.TrimLeft(a.Text, "0") == strings.TrimLeft(b.Text, "0")
}

func spellSegments(segments []pagejs.Segment) string {
	var parts []string
	for _, segment := range segments {
		if segment.Text != "" {
			parts = append(parts, segment.Unit+" "+segment.Text)
		}
	}
	return strings.Join(parts, ", ")
}

// typeSegments types the segments that differ, leaves the field, and returns what they hold then.
func (a *Action) typeSegments(ctx context.Context, f field, now, wanted []pagejs.Segment) ([]pagejs.Segment, error) {
	for _, unit := range segmentOrder {
		i := slices.IndexFunc(wanted, func(segment pagejs.Segment) bool { return segment.Unit == unit })
		if i < 0 || len(now) != len(wanted) || sameSegment(now[i], wanted[i]) {
			continue
		}
		node := f.node.With(now[i].ID)
		err := a.Permit(ctx, node)
		if err == nil {
			err = pagejs.FocusSegment.Run(ctx, node, nil)
		}
		if err == nil && wanted[i].Text == "" {
			for range now[i].Text { // Some fields erase one digit at a time.
				if err = pagejs.FocusSegment.Run(ctx, node, nil); err == nil {
					err = a.Press(ctx, Chord{key: "Backspace"})
				}
			}
		} else if err == nil {
			err = a.Type(ctx, wanted[i].Text)
		}
		if err == nil {
			now, err = pagejs.ReadSegments.Call(ctx, f.node, nil)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, segment := range now {
		if err := pagejs.BlurElement.Run(ctx, f.node.With(segment.ID), nil); err != nil {
			return nil, err
		}
	}
	a.Settle(ctx)
	return pagejs.ReadSegments.Call(ctx, f.node, nil)
}
