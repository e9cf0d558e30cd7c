package supervisor

import (
	"slices"
	"strings"

	"browserd/config"
)

// containmentArgs close the ways by which Chromium would send UDP past a context's proxy.
// The headless shell and the full browser spell the WebRTC one differently.
var containmentArgs = []string{
	"--disable-quic",
	"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
	"--webrtc-ip-handling-policy=disable_non_proxied_udp",
}

func browserArgs(cfg config.Config) []string {
	if cfg.BrowserType != "chromium" {
		return cfg.BrowserArgs
	}
	// Only the last such flag counts, so this one repeats Playwright's and the user's.
	const flag = "--enable-features="
	args, features := slices.Clone(containmentArgs), flag+"CDPScreenshotNewSurface,"+networkInProcess
	for _, arg := range cfg.BrowserArgs {
		if more, ok := strings.CutPrefix(arg, flag); ok {
			features += "," + more
		} else {
			args = append(args, arg)
		}
	}
	return append(args, features)
}

// Chromium's network service holds the cookies. As a process of its own it can die and be
// restarted with no event, which would pass for a logout from every site and be saved as one.
const networkInProcess = "NetworkServiceInProcess2"
