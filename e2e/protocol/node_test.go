package protocol_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"browserd/internal/testkit"
)

// node runs a script on the Node.js among the test packages, since the conformance tool needs version 22.
func node(t *testing.T, script string, args ...string) string {
	t.Helper()
	modules := testkit.NodeModules(t)
	command := exec.CommandContext(t.Context(), filepath.Join(modules, ".bin", "node"), append([]string{filepath.Join(modules, script)}, args...)...)
	command.Dir = t.TempDir()
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

func TestScenarioThroughTheTypeScriptClients(t *testing.T) {
	t.Parallel()
	service, site := testkit.Shared(t), formSite(t)
	for library, revision := range map[string]string{"sdk": "2025-11-25", "client": newestRevision} {
		t.Run(library, func(t *testing.T) {
			seen := testkit.Parse(t, node(t, "../scenario.js", library, service.URL+"/mcp?context="+service.Client(t).Context, site.URL))
			testkit.Equal(t, seen.Str("revision"), revision)
			testkit.Contains(t, seen.JSON("tools"), "puppeteer_navigate")
			testkit.Contains(t, seen.Str("text.content.0.text"), "\ntext: Hello, Ada\n")
			testkit.Equal(t, seen.Str("screenshot.content.1.mimeType"), "image/png")
			testkit.Equal(t, seen.Has("screenshot.structuredContent"), false)
		})
	}
}

func TestConformance(t *testing.T) {
	t.Parallel()
	service := testkit.Shared(t)
	for _, scenario := range []string{"server-initialize", "ping", "tools-list", "dns-rebinding-protection", "server-sse-multiple-streams"} {
		t.Run(scenario, func(t *testing.T) {
			report := node(t, ".bin/conformance", "server", "--url", service.URL+"/mcp", "--scenario", scenario)
			testkit.Contains(t, report, "SUCCESS", " 0 failed")
		})
	}
}
