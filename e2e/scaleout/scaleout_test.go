//go:build scaleout

package scaleout

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

// fleet is the contexts of the test. Every other one has a profile of its name.
type fleet struct {
	*cluster
	names    []string
	profiled map[string]bool
	home     map[string]int
}

// TestScaleOut is one story, since its steps share the replicas and the contexts.
func TestScaleOut(t *testing.T) {
	f := &fleet{cluster: startCluster(t), profiled: map[string]bool{}}
	if !t.Run("sixty contexts", f.fill) {
		return
	}
	t.Run("names are spread evenly", f.evenSpread)
	t.Run("every way of naming a context finds it", f.everyWayOfNaming)
	t.Run("a misrouted call is refused", f.misrouted)
	t.Run("generated names", f.generatedNames)
	t.Run("switch_context", f.switchContext)
	t.Run("sse", f.sse)
	t.Run("cancelling", f.cancelling)
	t.Run("files", f.files)
	t.Run("live view", f.liveView)
	t.Run("a replica stops and returns", f.stopAndReturn)
	t.Run("a replica is killed", f.kill)
}

func (f *fleet) fill(t *testing.T) {
	for i := range 60 {
		name := fmt.Sprintf("user-%d", i)
		f.names, f.profiled[name] = append(f.names, name), i%2 == 0
		if f.profiled[name] {
			f.client(t, "").Call("context.create", P{"context": name, "profile": name})
		}
		client := f.client(t, name)
		client.Call("puppeteer.navigate", P{"url": f.page})
		mark(client, name)
	}
	f.home = f.homes(t)
	testkit.Equal(t, len(f.home), 60)
	var held [3]int
	for _, replica := range f.home {
		held[replica]++
	}
	t.Logf("contexts on each replica: %v", held)
}

// evenSpread needs many more names than there is room for contexts, so it only has them routed.
func (f *fleet) evenSpread(t *testing.T) {
	const names = 1500
	for i := range names {
		f.client(t, fmt.Sprintf("user-%d", i)).HTTP(http.MethodGet, "/health", "")
	}
	testkit.Eventually(t, "HAProxy's log", func() bool { return strings.Count(f.log.String(), "GET /health 200") == names })
	for i := range f.replicas {
		share := strings.Count(f.log.String(), fmt.Sprintf("GET /health 200 replica-%d", i))
		if t.Logf("replica %d has %d of %d names", i, share, names); share < names*28/100 {
			t.Errorf("replica %d has too small a share", i)
		}
	}
}

// on returns a context on the replica, with or without a profile.
func (f *fleet) on(t *testing.T, replica int, profiled bool) string {
	for _, name := range f.names {
		if f.home[name] == replica && f.profiled[name] == profiled {
			return name
		}
	}
	t.Fatalf("replica %d has no such context", replica)
	return ""
}

func (f *fleet) stopAndReturn(t *testing.T) {
	const gone = 1
	session := f.mcp(t, "/mcp?context="+f.on(t, gone, true), olderRevision)
	f.until(gone, "DOWN", func() { testkit.Equal(t, f.replicas[gone].Stop(), 0) })

	var moved []string
	for _, name := range f.names {
		switch client := f.client(t, name); {
		case f.home[name] != gone:
			testkit.Equal(t, marks(client), intact(name))
		case f.profiled[name]:
			testkit.Equal(t, marks(client), restored(name))
			mark(client, name+"-away")
			moved = append(moved, name)
		}
	}
	testkit.Contains(t, session.Call("page_evaluate", P{"script": readMarks}), intact(moved[0]+"-away"))

	f.restart(gone)
	runFolders, _ := filepath.Glob(filepath.Join(f.stateDir, "run", "launch-*"))
	testkit.Equal(t, len(runFolders), 3)
	// The stand-ins still hold the profiles. Using a context takes it back, and so does closing it.
	for _, name := range moved[:2] {
		result := f.client(t, name).Call("page.evaluate", P{"script": readMarks})
		testkit.Equal(t, result.Str("value"), restored(name+"-away"))
		testkit.Lacks(t, result.String(), "copy")
		testkit.Equal(t, f.homes(t)[name], gone)
	}
	f.client(t, moved[2]).Call("context.close", nil)
	if _, held := f.homes(t)[moved[2]]; held {
		t.Errorf("%s was closed, but a replica still holds it", moved[2])
	}
	f.client(t, "").Call("profile.delete", P{"profile": moved[2]})
	for _, name := range f.names {
		if f.home[name] != gone {
			testkit.Equal(t, marks(f.client(t, name)), intact(name))
		}
	}
}

// kill calls before HAProxy has noticed, and on a context that has moved twice.
func (f *fleet) kill(t *testing.T) {
	const gone = 1
	name := f.on(t, gone, true)
	client := f.client(t, name)
	mark(client, "last")
	client.Call("profile.save", nil)
	f.replicas[gone].Signal(os.Kill)
	f.replicas[gone].Wait()
	testkit.Equal(t, marks(client), restored("last"))
	neighbour := f.on(t, 0, false)
	testkit.Equal(t, marks(f.client(t, neighbour)), intact(neighbour))
	f.homes(t, gone)
}
