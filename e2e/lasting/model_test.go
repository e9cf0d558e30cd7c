//go:build linux

package lasting

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"browserd/internal/testkit"
	"browserd/internal/testkit/procs"
)

var (
	modelSeed   = flag.Uint64("model-seed", 1, "the seed of the storage model test")
	modelRounds = flag.Int("model-rounds", 1, "how often the storage model test goes through every way of ending a session")
)

// areas gives every kind of storage the same three functions.
const areas = requestDone + `
const web = (storage) => ({set: (k, v) => storage.setItem(k, v), remove: (k) => storage.removeItem(k), all: () => Object.entries(storage)});
const inStore = async (use) => {
	const opening = indexedDB.open('model');
	opening.onupgradeneeded = () => opening.result.createObjectStore('things', {keyPath: 'k'});
	const db = await done(opening), work = db.transaction('things', 'readwrite'), request = use(work.objectStore('things'));
	await done(work); db.close();
	return request.result;
};
const root = await navigator.storage.getDirectory();
const areas = {
	local: web(localStorage), session: web(sessionStorage),
	cookie: {
		set: (k, v) => document.cookie = k + '=' + v, remove: (k) => document.cookie = k + '=; max-age=0',
		all: () => document.cookie.split('; ').filter(Boolean).map((pair) => pair.split('=')),
	},
	database: {
		set: (k, v) => inStore((s) => s.put({k, bytes: new TextEncoder().encode(v)})), remove: (k) => inStore((s) => s.delete(k)),
		all: async () => (await inStore((s) => s.getAll())).map(({k, bytes}) => [k, new TextDecoder().decode(bytes)]),
	},
	file: {
		set: async (k, v) => { const s = await (await root.getFileHandle(k, {create: true})).createWritable(); await s.write(v); await s.close() },
		remove: (k) => root.removeEntry(k).catch(() => {}),
		all: () => Array.fromAsync(root.values(), async (handle) => [handle.name, await (await handle.getFile()).text()]),
	},
};
`

// storageModel is what a context has acknowledged, by origin and then by "area key".
type storageModel struct {
	t       *testing.T
	random  *rand.Rand
	client  *testkit.Client
	origins []string
	want    map[string]map[string]string
	writes  int
}

// write changes a few keys of every area at one origin, in the top page or in a frame.
func (m *storageModel) write(origin string) {
	top, script := m.origins[m.random.IntN(len(m.origins))], areas
	for _, area := range []string{"cookie", "database", "file", "local", "session"} {
		// Cookies belong to a host, and a frame of another site may set none. A frame's session
		// storage is read only while the frame is there.
		if area == "cookie" && (origin != m.origins[0] || top != origin) || area == "session" && top != origin {
			continue
		}
		for range 1 + m.random.IntN(3) {
			m.writes++
			key, value := fmt.Sprint("k", m.random.IntN(4)), fmt.Sprint("v", m.writes)
			if m.random.IntN(4) == 0 {
				script += fmt.Sprintf("await areas.%s.remove(%q);", area, key)
				delete(m.want[origin], area+" "+key)
			} else {
				script += fmt.Sprintf("await areas.%s.set(%q, %q);", area, key, value)
				m.want[origin][area+" "+key] = value
			}
		}
	}
	if script += "return 'done'"; top != origin {
		script = inFrame(origin, script)
	}
	visit(m.client, top)
	testkit.Equal(m.t, run(m.client, script).Str("value"), "done")
}

func (m *storageModel) check(after string) {
	for _, origin := range m.origins {
		var want []string
		for key, value := range m.want[origin] {
			want = append(want, key+" "+value)
		}
		slices.Sort(want)
		visit(m.client, origin)
		got := run(m.client, areas+`const lines = [];
			for (const [name, area] of Object.entries(areas)) for (const [k, v] of await area.all()) lines.push([name, k, v].join(' '));
			return lines.sort().join(', ')`).Str("value")
		if got != strings.Join(want, ", ") {
			m.t.Fatalf("with seed %d, after %s, %s has\n%s\nwant\n%s", *modelSeed, after, origin, got, strings.Join(want, ", "))
		}
	}
}

func TestModelOfAcknowledgedStorage(t *testing.T) {
	t.Parallel()
	options, site := oneSlot(testkit.Config("state_dir", t.TempDir())), storageSite(t)
	service := testkit.Start(t, options...)
	m := &storageModel{
		t: t, random: rand.New(rand.NewPCG(*modelSeed, 0)), client: service.Client(t).In("model"),
		origins: []string{site.URL, site.OtherURL}, want: map[string]map[string]string{site.URL: {}, site.OtherURL: {}},
	}
	restart := func() {
		service = testkit.Start(t, options...)
		m.client = service.Client(t).In("model")
	}
	// Nothing can save during a kill, so there it is profile.save that acknowledges.
	endings := map[string]func(){
		"sleep": func() { putToSleep(t, m.client) },
		"close": func() {
			m.client.Call("context.close", nil)
			open(m.client, "model")
			for _, items := range m.want {
				maps.DeleteFunc(items, func(key, _ string) bool { return strings.HasPrefix(key, "session ") })
			}
		},
		"a killed browser": func() {
			m.client.Call("profile.save", nil)
			mustKill(t, service, procs.Browser)
			testkit.Eventually(t, "a new browser", func() bool { return m.client.Call("server.status", nil).Int("browser.relaunches") > 0 })
			testkit.Eventually(t, "the context to answer", func() bool {
				_, failure := m.client.Try("page.evaluate", P{"script": "1"})
				return failure == nil
			})
		},
		"a killed service": func() {
			m.client.Call("profile.save", nil)
			service.Signal(os.Kill)
			service.Wait()
			restart()
		},
		"a restart": func() {
			testkit.Equal(t, service.Stop(), 0)
			restart()
		},
	}
	open(m.client, "model")
	names := slices.Sorted(maps.Keys(endings))
	for range *modelRounds {
		for _, at := range m.random.Perm(len(names)) {
			for range 2 + m.random.IntN(2) {
				m.write(m.origins[m.random.IntN(len(m.origins))])
			}
			endings[names[at]]()
			m.check(names[at])
		}
	}
}
