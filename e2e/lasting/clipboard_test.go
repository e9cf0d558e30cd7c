//go:build linux

package lasting

import (
	"testing"

	"browserd/internal/testkit"
	"browserd/internal/testkit/procs"
)

func TestClipboardOutlivesAKill(t *testing.T) {
	t.Parallel()
	service := testkit.Start(t)
	client := service.Client(t)
	visit(client, testkit.Site(t, map[string]string{"/": `<!doctype html><input id=field value=copied>`}).URL)
	for _, key := range []string{"Control+a", "Control+x", "Control+v"} {
		client.Call("keyboard.press", P{"target": "#field", "key": key})
	}
	for _, victim := range []string{procs.Renderer, procs.Browser} {
		mustKill(t, service, victim)
		testkit.Eventually(t, "the tab is back", func() bool {
			_, failure := client.Try("page.evaluate", P{"script": "field.value = ''"})
			return failure == nil
		})
		client.Call("keyboard.press", P{"target": "#field", "key": "Control+v"})
		testkit.Equal(t, run(client, "field.value").Str("value"), "copied")
	}
}
