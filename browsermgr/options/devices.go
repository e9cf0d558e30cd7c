package options

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/mxschmitt/playwright-go"

	"browserd/internal/fault"
	"browserd/internal/text"
)

const (
	maxDeviceChars = 80
	devicesOffered = 5
)

// WithDevice fills in the options that were not given from one of Playwright's device presets.
func (o Options) WithDevice(name string, presets map[string]*playwright.DeviceDescriptor) (Options, error) {
	name = text.Clip(name, maxDeviceChars)
	wanted, names := deviceKey(name), slices.Sorted(maps.Keys(presets))
	found := slices.IndexFunc(names, func(known string) bool { return deviceKey(known) == wanted })
	if found < 0 {
		distances := map[string]int{}
		for _, known := range names {
			if key := deviceKey(known); strings.Contains(key, wanted) {
				distances[known] = len(key) - maxDeviceChars // Substring matches come first, shortest first.
			} else {
				distances[known] = editDistance(key, wanted)
			}
		}
		slices.SortStableFunc(names, func(a, b string) int { return distances[a] - distances[b] })
		return o, fault.New(fault.InvalidParams, `option "device": there is no preset %q`, name).
			WithHint("The nearest are: %s.", strings.Join(names[:min(len(names), devicesOffered)], ", "))
	}
	device := presets[names[found]]
	if o.Viewport == nil { // The preset's screen might be smaller than another viewport.
		o.Viewport, o.Screen = (*Size)(device.Viewport), cmp.Or(o.Screen, (*Size)(device.Screen))
	}
	o.UserAgent = cmp.Or(o.UserAgent, device.UserAgent)
	o.DeviceScaleFactor = cmp.Or(o.DeviceScaleFactor, &device.DeviceScaleFactor)
	o.IsMobile, o.HasTouch = cmp.Or(o.IsMobile, &device.IsMobile), cmp.Or(o.HasTouch, &device.HasTouch)
	var clone Options // It shares no pointer with the preset, so decoding into it later changes no preset.
	err := o.MergeInto(&clone)
	return clone, err
}

// deviceKey drops the case, spaces and punctuation of a name. A plus tells models apart.
func deviceKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '+' {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// editDistance counts the bytes to add, drop or change to make one string of the other.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
