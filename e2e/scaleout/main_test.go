//go:build scaleout

// Package scaleout runs three replicas behind a real HAProxy, with the files of deploy/.
package scaleout

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

type P = testkit.P

const token = "scale-out-test-token-0123456789"

func TestMain(m *testing.M) { testkit.Main(m) }

func deployFile(name string) string { return filepath.Join(testkit.Root(), "deploy", name) }

type cluster struct {
	// t is the test that the processes last for.
	t             *testing.T
	url, stateDir string
	// page is the address of a site.
	page     string
	front    *testkit.Client
	replicas [3]*testkit.Service
	log      testkit.Buffer
}

func startCluster(t *testing.T) *cluster {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	socket, err := listener.File()
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	c := &cluster{t: t, url: "http://" + listener.Addr().String(), page: testkit.Site(t, map[string]string{"/": "<title>Shop</title>"}).URL}
	if c.stateDir, err = os.MkdirTemp("", "bd"); err != nil { // The browser needs a short path.
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(c.stateDir) })

	haproxy := exec.Command("haproxy", "-db", "-f", deployFile("haproxy.cfg"))
	haproxy.Env, haproxy.ExtraFiles = []string{"LISTEN=fd@3"}, []*os.File{socket}
	haproxy.Stdout, haproxy.Stderr = &c.log, &c.log
	for i := range c.replicas {
		c.start(i, "0")
		haproxy.Env = append(haproxy.Env, fmt.Sprintf("REPLICA_%d=%s", i, strings.TrimPrefix(c.replicas[i].URL, "http://")))
	}
	if err := haproxy.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = haproxy.Process.Kill()
		_ = haproxy.Wait()
		if log := c.log.String(); t.Failed() {
			t.Logf("end of HAProxy's log:\n%s", log[max(0, len(log)-2000):])
		}
	})
	c.front = (&testkit.Service{URL: c.url}).ClientAs(t, token)
	return c
}

func (c *cluster) start(i int, port string) {
	c.replicas[i] = testkit.Start(c.t, testkit.Env("BROWSERD_CONFIG", deployFile("config.json")),
		testkit.Config("service_port", port), testkit.Config("state_dir", c.stateDir), testkit.Config("public_url", c.url),
		testkit.Config("auth.tokens", P{"team": token}), testkit.Config("state_key", "a passphrase"),
		testkit.Config("network.allow_private", true), testkit.Config("max_live_contexts", 60), testkit.Config("tool_profile", "full"))
}

// restart brings a replica that has ended back at its address.
func (c *cluster) restart(i int) {
	address, _ := url.Parse(c.replicas[i].URL)
	c.until(i, "UP", func() { c.start(i, address.Port()) })
}

// until makes a change, and waits for HAProxy to find the replica in that state.
func (c *cluster) until(i int, state string, change func()) {
	from, line := len(c.log.String()), fmt.Sprintf("replica-%d is %s", i, state)
	change()
	testkit.Eventually(c.t, line, func() bool { return strings.Contains(c.log.String()[from:], line) })
}

// client calls through HAProxy, with the context, if any, in its header.
func (c *cluster) client(t *testing.T, context string) *testkit.Client {
	return c.front.For(t).In(context)
}

// homes asks each running replica directly for its contexts, and fails the test if two hold the same.
func (c *cluster) homes(t *testing.T, stopped ...int) map[string]int {
	t.Helper()
	homes := map[string]int{}
	for i, replica := range c.replicas {
		if slices.Contains(stopped, i) {
			continue
		}
		for _, entry := range replica.ClientAs(t, token).Call("context.list", nil).List("contexts") {
			if other, twice := homes[entry.Str("context")]; twice {
				t.Errorf("context %s is on replicas %d and %d", entry.Str("context"), other, i)
			}
			homes[entry.Str("context")] = i
		}
	}
	return homes
}

// mark leaves a value in a cookie, which a profile keeps, and in a variable, which only the living page does.
func mark(client *testkit.Client, value string) {
	client.Call("page.evaluate", P{"script": `value => { document.cookie = "mark=" + value; window.mark = value }`, "args": value})
}

const readMarks = `document.cookie + " " + window.mark`

func marks(client *testkit.Client) string {
	return client.Call("page.evaluate", P{"script": readMarks}).Str("value")
}

func intact(value string) string { return "mark=" + value + " " + value }

func restored(value string) string { return "mark=" + value + " undefined" }
