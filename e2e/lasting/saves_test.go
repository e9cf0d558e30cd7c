//go:build linux

package lasting

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sys/unix"

	"browserd/internal/testkit"
)

// oneSlot makes a service in which a call of one context puts any other to sleep.
func oneSlot(options ...testkit.Option) []testkit.Option {
	return append(options, testkit.Config("max_live_contexts", 1), testkit.Config("evict_after", 0))
}

func putToSleep(t *testing.T, client *testkit.Client) {
	t.Helper()
	client.In("evictor").Call("tab.list", nil)
	testkit.Equal(t, state(client), "asleep")
}

func open(client *testkit.Client, profile string) testkit.Result {
	return client.Call("context.create", P{"context": client.Context, "profile": profile})
}

// storageSite has a page whose frames, and which itself, run the scripts that they are sent.
func storageSite(t *testing.T) *testkit.Website {
	return testkit.Site(t, map[string]any{"/": `<script>
		const perform = (script) => new (async () => {}).constructor(script)();
		onmessage = async ({data, ports}) => ports[0].postMessage(await perform(data).catch(String));
		window.inFrame = async (src, script) => {
			let frame = document.querySelector('iframe[src="' + src + '"]');
			if (!frame) await new Promise((onload) => document.body.append(frame = Object.assign(document.createElement('iframe'), {onload, src})));
			const {port1, port2} = new MessageChannel();
			frame.contentWindow.postMessage(script, '*', [port2]);
			return new Promise((resolve) => port1.onmessage = ({data}) => resolve(data));
		};
	</script><body>`})
}

func inFrame(origin, script string) string {
	return fmt.Sprintf("await inFrame(%q, %s)", origin, must(json.Marshal(script)))
}

// It runs alone, since shutdown gives a save only a few seconds.
func TestEverySaveSeesWhatWasJustWritten(t *testing.T) {
	site, stateDir := storageSite(t), testkit.Config("state_dir", t.TempDir())
	sameSite, left := storageSite(t).URL, storageSite(t).OtherURL
	service := testkit.Start(t, oneSlot(stateDir)...)
	client := service.Client(t).In("work")
	open(client, "work")
	write := func(mark string) {
		script := fmt.Sprintf(`%s things.put(%q, 'key'); await done(work); db.close();
			for (let i = 0; i < 400; i++) localStorage['k' + i] = sessionStorage['k' + i] = '<%[2]s>'.padEnd(window.size ?? 0, '.');`, openDatabase, mark)
		visit(client, left)
		run(client, script+"return 1")
		visit(client, site.URL)
		run(client, inFrame(sameSite, script)+";"+inFrame(site.OtherURL, script)+"; window.size = 1024;"+script+"return 1")
	}
	// count returns how many items and records in some JSON have the mark.
	count := func(saved, mark string) string {
		saved = strings.ReplaceAll(saved, `\u003e`, ">")
		return fmt.Sprint(strings.Count(saved, mark+">"), strings.Count(saved, `"`+mark+`"`))
	}
	onDisk := func(mark string) string {
		return count(string(must(os.ReadFile(profilePath(service.StateDir, "work")))), mark)
	}
	const local, withSession = "1600 4", "3200 4"

	write("exported")
	testkit.Equal(t, count(client.Call("context.export", P{"reveal": true}).String(), "exported"), local)
	write("saved")
	client.Call("profile.save", nil)
	testkit.Equal(t, onDisk("saved"), withSession)
	write("slept")
	putToSleep(t, client)
	testkit.Equal(t, onDisk("slept"), withSession)
	write("closed")
	client.Call("context.close", nil)
	testkit.Equal(t, onDisk("closed"), local)
	open(client, "work")
	write("stopped")
	testkit.Equal(t, service.Stop(), 0)
	testkit.Equal(t, onDisk("stopped"), withSession)
}

const requestDone = `const done = (request) => new Promise((resolve, reject) => {
	request.onsuccess = request.oncomplete = () => resolve(request.result); request.onerror = () => reject(request.error) });
`

func TestFiftyThousandRecords(t *testing.T) {
	t.Parallel()
	client, site := testkit.Shared(t).Client(t), storageSite(t)
	patiently := func(script string) testkit.Result {
		return client.Call("page.evaluate", P{"script": script, "timeout": 60_000})
	}
	open(client, client.Context)
	visit(client, site.URL)
	patiently(openDatabase + "for (let i = 0; i < 50000; i++) things.put(String(i).padEnd(50, 'x'), i); await done(work); return 1")
	testkit.Equal(t, notices(client.Call("context.close", P{"timeout": 60_000})), "[]")
	client.Call("context.create", P{"context": client.Context, "profile": client.Context, "timeout": 60_000})
	visit(client, site.URL)
	testkit.Equal(t, patiently(openDatabase+
		"return (await done(things.getAll())).filter((value, i) => value === String(i).padEnd(50, 'x')).length").Int("value"), 50_000)
}

func TestEveryKindOfValueAndSchemaComesBack(t *testing.T) {
	t.Parallel()
	client, twin, site := testkit.Shared(t).Client(t), testkit.Shared(t).Client(t), storageSite(t)
	// show describes a value with its types, shared parts and bytes.
	const read = requestDone + `
		const show = async (v, seen = []) => {
			if (v === null || typeof v !== 'object') return typeof v + ':' + (Object.is(v, -0) ? '-0' : escape(v));
			if (seen.includes(v)) return '#' + seen.indexOf(v);
			seen.push(v);
			let parts = Object.entries(v);
			if (v instanceof Blob) parts = [v.type, v.name, v.lastModified, await v.text()];
			else if (v instanceof CryptoKey) parts = [v.usages, v.algorithm, await crypto.subtle.exportKey('raw', v)];
			else if (v instanceof ImageData) parts = [v.width, v.data];
			else if (v instanceof ArrayBuffer || v instanceof DataView) parts = [...new Uint8Array(v.buffer ?? v)];
			else if (v instanceof Map || v instanceof Set) parts = [...v];
			else if (!Array.isArray(v) && v.constructor !== Object) parts = [String(v), JSON.stringify(v, (k, x) => typeof x === 'bigint' ? String(x) : x)];
			else { parts = [v.length, ...parts.flat()] }
			const shown = [];
			for (const part of parts) shown.push(await show(part, seen));
			return v.constructor.name + '(' + shown + ')';
		};
		const db = await done(indexedDB.open('kinds')), work = db.transaction(db.objectStoreNames, 'readwrite');
		const values = work.objectStore('values'), people = work.objectStore('people');
		const all = await Promise.all([values.getAllKeys(), values.getAll(), people.index('tags').getAllKeys('b'),
			people.index('name').get(['Ann', 'Lee']), people.add({}), work.objectStore('emptied').add(1)].map(done));
		const schema = [db.version, people.keyPath, people.index('name').unique];
		work.abort();
		const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle('notes');
		return await show([all, schema]) + await (await (await folder.getFileHandle('a.txt')).getFile()).text()`
	open(client, client.Context)
	visit(client, site.URL)
	run(client, requestDone+`
		const cycle = {}, shared = [1], sparse = Object.assign([1, , 3], {named: true}); cycle.self = cycle;
		const kinds = [null, undefined, false, 0, -0, NaN, -Infinity, '', 'half \ud83d', 10n ** 30n, new Date(5), new Date(NaN), /a+/gi,
			cycle, [shared, shared], sparse, JSON.parse('{"__proto__": {"a": 1}}'), {v: 'null', ref: 1}, {gone: undefined},
			new Map([[{k: 1}, new Set([new Date(1)])]]), new Uint8Array([0, 255]).buffer, new Float64Array([1.5]), new BigInt64Array([-1n]),
			new DataView(new Uint8Array([7]).buffer), new Blob(['grüezi'], {type: 'text/plain'}), new File(['f'], 'f.txt', {lastModified: 9}),
			new RangeError('far'), new DOMException('no', 'AbortError'), Object('boxed'), Object(2), new ImageData(2, 1), new DOMRect(1, 2, 3, 4),
			new DOMMatrix().rotate(0, 30), await crypto.subtle.generateKey({name: 'HMAC', hash: 'SHA-256'}, true, ['sign'])];
		const opening = indexedDB.open('kinds', 7);
		opening.onupgradeneeded = () => {
			const db = opening.result, values = db.createObjectStore('values');
			kinds.forEach((value, i) => values.put(value, i));
			for (const key of [new Date(3), ['a', [1]], new Uint8Array([1]), Infinity, '']) values.put('keyed', key);
			const people = db.createObjectStore('people', {keyPath: 'meta.id', autoIncrement: true});
			people.createIndex('name', ['first', 'last'], {unique: true});
			people.createIndex('tags', 'tags', {multiEntry: true});
			people.add({first: 'Ann', last: 'Lee', tags: ['a', 'b']}); people.add({}); people.delete(2);
			const emptied = db.createObjectStore('emptied', {autoIncrement: true});
			emptied.put(1, 41); emptied.clear();
		};
		(await done(opening)).close();
		const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle('notes', {create: true});
		const stream = await (await folder.getFileHandle('a.txt', {create: true})).createWritable();
		await stream.write('a private file'); await stream.close(); return 1`)
	before := run(client, read).Str("value")
	testkit.Contains(t, before, "number:3,string:5,number:42", "gr%FCezi", "a private file")

	exported := client.Call("context.export", P{"reveal": true})
	testkit.Equal(t, exported.Bool("incomplete"), false)
	testkit.Equal(t, run(client, read).Str("value"), before)
	testkit.Lacks(t, client.Call("context.export", nil).String(), "opfs", "indexedDB")
	client.Call("context.close", nil)
	open(client, client.Context)
	twin.Call("context.create", P{"context": twin.Context, "options": P{"storage_state": json.RawMessage(exported.JSON("storage_state"))}})
	for _, restored := range []*testkit.Client{client, twin} {
		visit(restored, site.URL)
		testkit.Equal(t, run(restored, read).Str("value"), before)
	}
}

func TestWebStorageKeepsHalvesOfSurrogatePairs(t *testing.T) {
	t.Parallel()
	client, site := testkit.Shared(t).Client(t), storageSite(t)
	visit(client, site.URL)
	run(client, `localStorage.packed = sessionStorage.packed = '\udc00a\ud83d'; return 1`)
	client.Call("profile.save", nil)
	testkit.Contains(t, client.Call("context.export", P{"reveal": true}).String(), `\udc00a\ud83d`)
	copied := testkit.Shared(t).Client(t)
	open(copied, client.Context)
	testkit.Equal(t, run(copied, "escape(localStorage.packed + sessionStorage.packed)").Str("value"), strings.Repeat("%uDC00a%uD83D", 2))
}

const overTheLimit = "Array.from({length: 300}, () => crypto.getRandomValues(new Uint8Array(65536)))"

func TestWhatCannotBeSavedKeepsTheContextAndTheLastProfile(t *testing.T) {
	t.Parallel()
	site := newShop(t)
	limitFiles := func(service *testkit.Service, bytes uint64) {
		check(unix.Prlimit(service.PID, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	for name, c := range map[string]struct {
		spoil       func(*testkit.Service, *testkit.Client)
		kind, cause string
	}{
		"over the limit": {func(_ *testkit.Service, c *testkit.Client) { putRecord(c, overTheLimit) }, "too_large", "16 MiB"},
		"a write that fails": {func(s *testkit.Service, c *testkit.Client) {
			limitFiles(s, 100)
			putRecord(c, "'new'")
		}, "configuration", "cannot be saved"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			service := testkit.Start(t, oneSlot()...)
			client := service.Client(t).In("work")
			begin := func() {
				limitFiles(service, unix.RLIM_INFINITY)
				open(client, "work")
				testkit.Contains(t, site.who(client), "ann/ann/")
				testkit.Equal(t, readRecord(client, "record").Str("value"), "good")
				c.spoil(service, client)
			}
			site.logIn(client, "ann")
			putRecord(client, "'good'")
			client.Call("profile.save", P{"profile": "other"})
			client.Call("profile.save", P{"profile": "work"})
			c.spoil(service, client)
			run(client, "window.unsaved = 'input'")

			other := string(must(os.ReadFile(profilePath(service.StateDir, "other"))))
			client.Fail("profile.save", P{"profile": "other"}, c.kind)
			testkit.Equal(t, string(must(os.ReadFile(profilePath(service.StateDir, "other")))), other)
			testkit.Contains(t, client.Fail("context.close", nil, c.kind).Message, "was not closed", c.cause)
			testkit.Equal(t, run(client, "unsaved").Str("value"), "input")
			testkit.Contains(t, notices(client.Call("context.close", P{"force": true})), "by force", c.cause)
			testkit.Equal(t, state(client), "")

			begin()
			testkit.Equal(t, service.Stop(), 1)
			testkit.Contains(t, service.Logs(), "a profile was not saved whole", c.cause)
			testkit.Equal(t, profileHolds(service, "work", `"good"`), true)
		})
	}
}

func TestWhatIsNotKeptIsNamed(t *testing.T) {
	t.Parallel()
	service, site := testkit.Start(t, oneSlot()...), storageSite(t)
	t.Run("a key that is not extractable", func(t *testing.T) {
		client := service.Client(t)
		visit(client, site.URL)
		run(client, "const key = await crypto.subtle.generateKey({name: 'AES-GCM', length: 128}, false, ['encrypt']);"+openDatabase+
			"things.put(key, 'secret'); things.put('beside it', 'key'); await done(work); return 1")
		saved := client.Call("profile.save", nil)
		testkit.Equal(t, saved.Bool("incomplete"), true)
		testkit.Contains(t, notices(saved), "not extractable")
		client.Fail("context.close", nil, "unsupported")
		putToSleep(t, client)
		woken := readRecord(client, "record")
		testkit.Equal(t, woken.Str("value"), "beside it")
		testkit.Contains(t, notices(woken), "lost", "not extractable")
		client.Call("context.close", nil)
	})
	t.Run("session storage on 12 origins", func(t *testing.T) {
		client := service.Client(t)
		var origins []string
		for range 12 {
			origins = append(origins, storageSite(t).URL)
			visit(client, origins[len(origins)-1])
			run(client, "sessionStorage.kept = 'yes'")
		}
		visit(client, site.URL)
		putToSleep(t, client)
		testkit.Contains(t, notices(run(client, "1")), "12 origins", "that of 8")
		kept := 0
		for _, origin := range origins {
			kept += run(client, inFrame(origin, "return sessionStorage.length")).Int("value")
		}
		testkit.Equal(t, kept, 8)
	})
	t.Run("credentials, while opfs is kept", func(t *testing.T) {
		client := service.Client(t)
		given := P{
			"origins":     []P{{"origin": site.URL + "/", "opfs": []P{{"path": "a.txt", "type": "file", "base64": "aGk="}}}},
			"credentials": []P{{"id": "AQ", "rpId": "localhost", "userHandle": "AQ", "privateKey": passkey.private, "publicKey": passkey.public}},
		}
		testkit.Contains(t, notices(client.Call("context.create", P{"context": client.Context, "options": P{"storage_state": given}})), "credentials")
		putToSleep(t, client)
		testkit.Contains(t, notices(visit(client, site.URL)), "credentials")
		const text = "(await (await (await navigator.storage.getDirectory()).getFileHandle('a.txt')).getFile()).text()"
		testkit.Equal(t, run(client, text).Str("value"), "hi")
	})
}

var passkey = func() (encoded struct{ private, public string }) {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	encoded.private = base64.RawURLEncoding.EncodeToString(must(x509.MarshalPKCS8PrivateKey(key)))
	encoded.public = base64.RawURLEncoding.EncodeToString(must(x509.MarshalPKIXPublicKey(key.Public())))
	return encoded
}()

func TestFailedCreateChangesNothing(t *testing.T) {
	t.Parallel()
	stateDir, site := t.TempDir(), newShop(t)
	first := testkit.Start(t, testkit.Config("state_dir", stateDir))
	site.logIn(first.Client(t).In("work"), "ann")
	first.Client(t).In("work").Call("profile.save", P{"profile": "shop"})
	testkit.Equal(t, first.Stop(), 0)
	files := func() string {
		held := map[string]string{}
		for _, path := range must(filepath.Glob(stateDir + "/profiles/local/*")) {
			if !strings.HasSuffix(path, ".lock") {
				held[filepath.Base(path)] = string(must(os.ReadFile(path)))
			}
		}
		return fmt.Sprint(held)
	}
	before, client := files(), testkit.Start(t, testkit.Config("state_dir", stateDir)).Client(t).In("work")
	mars := P{"timezone_id": "Mars/Olympus"}
	badDatabase := P{"origins": []P{{"origin": site.URL, "indexedDB": []P{{"name": "db", "version": 0, "stores": []P{}}}}}}
	for _, params := range []P{
		{"context": "work", "options": mars}, {"context": "work", "options": mars, "profile": "shop"},
		{"context": "work", "options": mars, "profile": "new"}, {"context": "other", "options": mars, "profile": "shop"},
		{"context": "work", "options": P{"storage_state": badDatabase}},
	} {
		_, refused := client.Try("context.create", params)
		if refused == nil || refused.Code != -32602 {
			t.Fatalf("%v gave %v", params, refused)
		}
		testkit.Equal(t, files(), before)
	}
	testkit.Equal(t, run(client, "document.title").Str("value"), as("ann"))
}

func TestHiddenPageLeavesAServiceWorkersRequestAlone(t *testing.T) {
	t.Parallel()
	var asked atomic.Bool
	client, answer := testkit.Shared(t).Client(t), make(chan struct{})
	site := testkit.Site(t, map[string]any{
		"/": "<title>Home</title>", "/worker.js": "onmessage = (event) => event.waitUntil(fetch('/slow').then((r) => r.text()))",
		"/slow": func(w http.ResponseWriter, r *http.Request) {
			asked.Store(true)
			select {
			case <-answer:
			case <-r.Context().Done():
			}
			_, _ = fmt.Fprint(w, "late")
		},
	})
	visit(client, site.OtherURL)
	visit(client, site.URL)
	run(client, "navigator.serviceWorker.register('/worker.js'); (await navigator.serviceWorker.ready).active.postMessage(1); return 1")
	testkit.Eventually(t, "the worker's request", asked.Load)
	visit(client, site.OtherURL)
	client.Call("context.export", nil)
	close(answer)
	testkit.Eventually(t, "its true outcome", func() bool {
		for _, request := range client.Call("network.list", nil).List("requests") {
			if strings.HasSuffix(request.Str("url"), "/slow") {
				testkit.Lacks(t, strings.ToLower(request.String()), "abort")
				return request.Has("status") && request.Int("status") == http.StatusOK
			}
		}
		return false
	})
}
