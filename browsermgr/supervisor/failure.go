package supervisor

import (
	"errors"
	"regexp"
	"runtime"
	"strings"

	"browserd/config"
	"browserd/internal/fault"
	"browserd/internal/text"
)

const maxReasonChars = 300

var (
	sandboxRefused = regexp.MustCompile(`sandboxing failed|No usable sandbox|Failed to move to new namespace|SUID sandbox|sandbox/linux/`)
	channelMissing = regexp.MustCompile(`(?:distribution|installation for channel) '([a-z-]+)'`)
	displayMissing = regexp.MustCompile(`Missing X server|without having a XServer|no DISPLAY environment|cannot open display`)
	// browserOutput matches what the browser printed, as the driver and chromium.failure quote it.
	browserOutput = regexp.MustCompile(`\[pid=\d+\]\[err\] (?:\[[^\]]*\] )?(.+)`)
)

// unavailable returns the error for something that only the operator can mend.
func unavailable(cause error, hint, format string, args ...any) *fault.Error {
	failure := fault.New(fault.Configuration, format, args...).WithHint("%s", hint)
	failure.Cause = cause
	return failure
}

func noDriver(cause error) *fault.Error {
	return unavailable(cause, "It needs Node.js 20 or later, and once, access to the npm registry or a mirror of it.",
		"the Playwright driver could not be installed (%s); run `browserd install`", reason(cause))
}

func noBrowser(cfg config.Config, cause error) *fault.Error {
	command := "`browserd install`"
	if runtime.GOOS == "linux" && cfg.BrowserType == "chromium" {
		command += ", or on Debian `apt-get install chromium`"
		if cfg.Headless && cfg.BrowserChannel == "" {
			command = strings.TrimSuffix(command, "`") + "-headless-shell`"
		}
	}
	if runtime.GOOS == "linux" && cfg.BrowserType == "firefox" {
		command += ", or on Debian `apt-get install firefox-esr`"
	}
	return unavailable(cause, "Or set browser_path to a browser's executable. The service keeps looking, and needs no restart.",
		"no %s was found and none could be downloaded; run %s", cfg.BrowserType, command)
}

func noChannel(channel string, cause error) *fault.Error {
	return unavailable(cause, "Install that browser, or set browser_path to its executable. The service keeps looking, and needs no restart.",
		"browser_channel %s is not installed in its usual place", channel)
}

// explain turns any failure of a launch into what callers are told.
func explain(err error) *fault.Error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	if channel := channelMissing.FindStringSubmatch(err.Error()); channel != nil {
		return noChannel(channel[1], err)
	}
	if displayMissing.MatchString(err.Error()) {
		return unavailable(err, "Set DISPLAY, run the service under xvfb-run, or set headless to true.",
			"headless is false, but there is no display to show the browser on")
	}
	return unavailable(err, "Check browser_path and playwright_browser_args too. The service's log has the full output.",
		"the browser failed to start (%s); mend that, then check with `browserd install`", reason(err))
}

// reason picks the telling line of an error: the last that the browser
// printed, or else the first.
func reason(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	if printed := browserOutput.FindAllStringSubmatch(err.Error(), -1); printed != nil {
		line = printed[len(printed)-1][1]
	}
	return text.Clip(line, maxReasonChars)
}
