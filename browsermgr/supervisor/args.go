package supervisor

import (
	"slices"

	"browserd/config"
)

// chromiumArgs are added to Playwright's. node/features.js joins the lists of features with its and the user's.
var chromiumArgs = []string{
	// These close the ways by which UDP would go past a context's proxy.
	// The headless shell and the full browser spell the WebRTC one differently.
	"--disable-quic",
	"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
	"--webrtc-ip-handling-policy=disable_non_proxied_udp",
	// The network service holds the cookies. As a process of its own it can die and be restarted
	// with no event, which would pass for a logout from every site and be saved as one.
	"--enable-features=NetworkServiceInProcess2",
	// A new frame host and compositor for each document of a site is a third of a navigation's work.
	"--disable-features=RenderDocument",
}

func browserArgs(cfg config.Config) []string {
	if cfg.BrowserType != "chromium" {
		return cfg.BrowserArgs
	}
	return slices.Concat(chromiumArgs, cfg.BrowserArgs)
}
