package supervisor

import (
	"slices"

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
	return slices.Concat(containmentArgs, cfg.BrowserArgs)
}
