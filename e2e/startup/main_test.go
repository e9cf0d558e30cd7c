//go:build linux

// Package startup tests the life of the driver and the browser: installation,
// launch, relaunch and exit. It finds processes through /proc.
package startup

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"browserd/internal/testkit"
	"browserd/internal/testkit/procs"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func procFile(pid int, name string) string {
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return string(content)
}

// find returns the process that has a role below a service.
func find(t *testing.T, service int, role string) procs.Process {
	t.Helper()
	found := procs.InRole(service, role)
	if len(found) == 0 {
		t.Fatalf("no %s among %v", role, procs.Below(service))
	}
	return found[0]
}

func send(t *testing.T, pid int, signal syscall.Signal) {
	t.Helper()
	if err := syscall.Kill(pid, signal); err != nil {
		t.Fatal(err)
	}
}

func awaitEnd(t *testing.T, family []procs.Process) {
	t.Helper()
	for _, p := range family {
		testkit.Eventually(t, "the end of "+p.Command, func() bool { return !p.Alive() })
	}
}

func runFolders(stateDir string) []string {
	folders, _ := filepath.Glob(filepath.Join(stateDir, "run", "launch-*"))
	return folders
}

// browse proves that the service has a working browser.
func browse(t *testing.T, service *testkit.Service) {
	t.Helper()
	site := testkit.Site(t, map[string]string{"/": "<title>Up</title>"})
	client := service.Client(t)
	client.Call("puppeteer.navigate", testkit.P{"url": site.URL})
	testkit.Equal(t, client.Call("puppeteer.get_page_title", nil).Str("title"), "Up")
}

func awaitHealth(t *testing.T, service *testkit.Service, status string) testkit.Response {
	t.Helper()
	client := service.Client(t)
	var health testkit.Response
	testkit.Eventually(t, "/health to say "+status, func() bool {
		health = client.HTTP("GET", "/health", "")
		return testkit.Parse(t, health.Body).Str("status") == status
	})
	return health
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
