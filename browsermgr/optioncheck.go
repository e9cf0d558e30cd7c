package browsermgr

import (
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mxschmitt/playwright-go"

	"browserd/browsermgr/supervisor"
	"browserd/internal/fault"
	"browserd/internal/text"
)

// check refuses options that the browser would take and then ignore, or fail on much later.
func (o Options) check() error {
	if o.BaseURL != "" && !hasScheme(o.BaseURL, "http", "https") {
		return fault.Params(`option "base_url" must be an http or https address`)
	}
	if !httpguts.ValidHeaderFieldValue(o.UserAgent) {
		return fault.Params(`option "user_agent" must be one line of text`)
	}
	for name, value := range o.ExtraHTTPHeaders {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return fault.Params(`option "extra_http_headers": %q is not a header name with one line of text`, text.Clip(name, 80))
		}
	}
	if o.Proxy != nil {
		if _, err := o.Proxy.parse(); err != nil {
			return err
		}
	}
	if o.StorageState == nil {
		return nil
	}
	// Playwright restores an origin by navigating to it.
	var state struct{ Origins []struct{ Origin string } }
	valid := json.Unmarshal(o.StorageState, &state) == nil
	for _, entry := range state.Origins {
		valid = valid && hasScheme(entry.Origin, "http", "https")
	}
	if !valid {
		return fault.Params(`option "storage_state": each of its origins must be an object whose origin is an http or https address`)
	}
	return nil
}

// checkFor refuses options that an ordinary Firefox would take and then ignore.
func (o Options) checkFor(browser *supervisor.Browser) error {
	differs := func(value *string, usual ...string) bool { return value != nil && !slices.Contains(usual, *value) }
	var asked []string
	for name, given := range map[string]bool{
		"is_mobile": isSet(o.IsMobile), "has_touch": isSet(o.HasTouch), "bypass_csp": isSet(o.BypassCSP), "java_script_enabled": !o.ScriptsEnabled(),
		"color_scheme": differs(o.ColorScheme, "light", "no-preference"), "reduced_motion": differs(o.ReducedMotion, "no-preference"), "forced_colors": differs(o.ForcedColors, "none"),
	} {
		if given && browser.BiDi {
			asked = append(asked, name)
		}
	}
	if asked == nil {
		return nil
	}
	slices.Sort(asked)
	return unsupported("emulating " + strings.Join(asked, ", "))
}

// hasScheme reports whether an address has a host and one of the schemes.
func hasScheme(address string, schemes ...string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Hostname() != "" && slices.Contains(schemes, parsed.Scheme)
}

// blamedOptions tells by a word of the browser's refusal which option it is about.
var blamedOptions = []struct{ word, option string }{
	{"storage", "storage_state"}, {"cookie", "storage_state"}, {"timezone", "timezone_id"}, {"permission", "permissions"},
	{"locale", "locale"}, {"proxy", "proxy"}, {"mobile", "is_mobile"},
}

// badOptions blames the options for a context or page that the browser would not make.
func badOptions(err error) error {
	if !Refused(err) {
		return err
	}
	if errors.Is(err, playwright.ErrTargetClosed) || mentions(err, "Target crashed", "Page crashed", "Page has been closed") {
		return crashed("the page")
	}
	reason := Reason(err)
	for _, blamed := range blamedOptions {
		if strings.Contains(strings.ToLower(reason), blamed.word) {
			return fault.Params("the browser refused option %q: %s", blamed.option, reason)
		}
	}
	return fault.Params("the browser refused the context's options: %s", reason)
}
