//go:build linux && browsers

package browsers

import (
	"testing"

	"browserd/internal/testkit"
)

func TestFirefoxKeepsStorageThroughAClose(t *testing.T) {
	service, _ := startFirefox(t)
	client, site := service.Client(t), testkit.Site(t, map[string]string{"/": "<title>Home</title>"})
	const openStore = `const done = (r) => new Promise((resolve) => r.onsuccess = r.oncomplete = () => resolve(r.result));
		const opening = indexedDB.open('db');
		opening.onupgradeneeded = () => opening.result.createObjectStore('things', {autoIncrement: true});
		const work = (await done(opening)).transaction('things', 'readwrite'), things = work.objectStore('things');`
	onEachOrigin := func(script, want string) {
		client.Call("context.create", P{"context": client.Context, "profile": "kept"})
		for _, origin := range []string{site.URL, site.OtherURL} {
			client.Call("page.goto", P{"url": origin})
			testkit.Equal(t, evaluate(client, openStore+script), want)
		}
		testkit.Equal(t, client.Call("context.close", nil).Has("notices"), false)
	}
	onEachOrigin(`things.add([new Date(5), new Blob(['bytes'])]); things.add(2); things.delete(2); await done(work);
		for (let i = 0; i < 400; i++) localStorage[i] = 'x'.repeat(1024); return true`, "true")
	onEachOrigin(`const [[date, blob], next] = await Promise.all([done(things.get(1)), done(things.add(0))]);
		return [date.getTime(), await blob.text(), next, localStorage.length]`, `[5,"bytes",3,400]`)
}
