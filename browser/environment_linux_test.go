package browser_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"browserd/browser"
	"browserd/internal/testkit"
	"browserd/internal/testkit/procs"
)

func TestTheProgramKeepsItsEnvironmentAndTheChildrenGetNoSecret(t *testing.T) {
	for _, name := range []string{"BROWSERD_AUTH_TOKEN", "SHOP_PASSWORD"} {
		t.Setenv(name, "not-for-children")
	}
	t.Setenv("PLAYWRIGHT_CLI_PATH", "/the/program's/own")
	before, dir := slices.Sorted(slices.Values(os.Environ())), t.TempDir()
	config := filepath.Join(dir, "config.json")
	testkit.Equal(t, os.WriteFile(config, []byte(`{"secrets": {"SHOP": {"env": "SHOP_PASSWORD", "hosts": ["localhost"]}}}`), 0o600), nil)
	run := func(settings browser.Params) error {
		settings["state_dir"] = filepath.Join(dir, "state")
		manager, err := browser.Start(browser.Options{ConfigFile: config, Settings: settings})
		testkit.Equal(t, err, nil)
		t.Cleanup(func() { _ = manager.Close() })
		return manager.Call(t.Context(), "page.info", nil, nil)
	}

	testkit.Equal(t, run(browser.Params{}), nil)
	testkit.Equal(t, slices.Equal(slices.Sorted(slices.Values(os.Environ())), before), true)
	var inherited strings.Builder
	for _, child := range procs.Below(os.Getpid()) {
		environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", child.PID))
		inherited.Write(environment)
	}
	testkit.Equal(t, strings.Contains(inherited.String(), "PATH="), true)
	testkit.Equal(t, strings.Contains(inherited.String(), "not-for-children"), false)

	// Chromium overwrites its copy in /proc, so a script in its place tells what it is given.
	script := filepath.Join(dir, "chromium")
	testkit.Equal(t, os.WriteFile(script, []byte("#!/bin/sh\nenv >> \"$0.env\"\n"), 0o700), nil)
	testkit.Equal(t, run(browser.Params{"browser_path": script}) != nil, true)
	given, _ := os.ReadFile(script + ".env")
	testkit.Equal(t, strings.Contains(string(given), "PATH="), true)
	testkit.Equal(t, strings.Contains(string(given), "not-for-children"), false)
}
