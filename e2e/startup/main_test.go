//go:build linux

// Package startup tests the life of the driver and the browser: installation,
// launch, relaunch and exit. It finds processes through /proc.
package startup

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"browserd/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type process struct {
	pid, parent int
	// born tells a process from a later one with the same id.
	born, command string
}

// inspect fails for a process that has ended, even if nobody has reaped it.
func inspect(pid int) (process, bool) {
	stat := procFile(pid, "stat")
	fields := strings.Fields(stat[strings.LastIndex(stat, ")")+1:])
	if len(fields) < 20 || fields[0] == "Z" {
		return process{}, false
	}
	parent, _ := strconv.Atoi(fields[1])
	return process{pid, parent, fields[19], strings.ReplaceAll(procFile(pid, "cmdline"), "\x00", " ")}, true
}

func procFile(pid int, name string) string {
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return string(content)
}

func (p process) alive() bool {
	now, found := inspect(p.pid)
	return found && now.born == p.born
}

// descendants lists parents before their children.
func descendants(ancestor int) []process {
	children := map[int][]process{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if p, found := inspect(pid); found {
				children[p.parent] = append(children[p.parent], p)
			}
		}
	}
	family := children[ancestor]
	for i := 0; i < len(family); i++ {
		family = append(family, children[family[i].pid]...)
	}
	return family
}

func isDriver(p process) bool   { return strings.Contains(p.command, "run-driver") }
func isRenderer(p process) bool { return strings.Contains(p.command, "--type=renderer") }

// isBrowser matches the browser's main process, and a script that wraps it.
func isBrowser(p process) bool {
	return strings.Contains(p.command, "--remote-debugging-pipe") && !strings.Contains(p.command, "--type=")
}

// find returns the innermost match.
func find(t *testing.T, family []process, matches func(process) bool) process {
	t.Helper()
	for _, p := range slices.Backward(family) {
		if matches(p) {
			return p
		}
	}
	t.Fatalf("no such process among %v", family)
	return process{}
}

func send(t *testing.T, pid int, signal syscall.Signal) {
	t.Helper()
	if err := syscall.Kill(pid, signal); err != nil {
		t.Fatal(err)
	}
}

func awaitEnd(t *testing.T, family []process) {
	t.Helper()
	for _, p := range family {
		testkit.Eventually(t, "the end of "+p.command, func() bool { return !p.alive() })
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
