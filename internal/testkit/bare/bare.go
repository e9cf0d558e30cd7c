// Package bare gives tests and benchmarks Playwright without browserd, to compare with.
package bare

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/mxschmitt/playwright-go"
)

// Browser launches the headless shell, until the test ends, with the driver that browserd has installed.
func Browser(t testing.TB) playwright.Browser {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("starting bare Playwright: %v", err)
		}
	}
	cache, err := os.UserCacheDir()
	check(err)
	node, err := exec.LookPath("node")
	check(err)
	shell, err := exec.LookPath("chromium-headless-shell")
	check(err)
	pinned, err := playwright.NewDriver(&playwright.RunOptions{})
	check(err)
	check(os.Setenv("PLAYWRIGHT_NODEJS_PATH", node)) // A parallel test cannot call t.Setenv.
	client, err := playwright.Run(&playwright.RunOptions{DriverDirectory: filepath.Join(cache, "browserd", "driver-"+pinned.Version)})
	check(err)
	t.Cleanup(func() { _ = client.Stop() })
	browser, err := client.Chromium.Launch(playwright.BrowserTypeLaunchOptions{ExecutablePath: &shell})
	check(err)
	t.Cleanup(func() { _ = browser.Close() })
	return browser
}

// AISnapshot returns the snapshot that Playwright offers to agents.
func AISnapshot(t testing.TB, page playwright.Page) string {
	t.Helper()
	snapshot, err := page.AriaSnapshot(playwright.PageAriaSnapshotOptions{Mode: playwright.AriaSnapshotModeAi, Timeout: playwright.Float(120_000)})
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}
