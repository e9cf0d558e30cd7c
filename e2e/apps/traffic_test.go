//go:build apps

package apps

import (
	"testing"

	"browserd/internal/testkit"
)

func TestAdminerCaptureAndReplayAFormPost(t *testing.T) {
	t.Parallel()
	admin, client := adminer(t), testkit.Shared(t).Client(t)
	a := &agent{t: t, mcp: client.MCP()}
	added := func() string {
		return php(t, `echo (new SQLite3($argv[1]))->querySingle('SELECT count(*) FROM customers') - 50;`, admin.Data)
	}
	lastPost := func() string {
		posts := client.Call("network.list", P{"method": "POST", "type": "document"}).List("requests")
		return posts[len(posts)-1].Str("request_id")
	}
	a.logInToAdminer(admin)
	login := client.Call("network.get", P{"request_id": lastPost()})
	testkit.Contains(t, login.Str("request.body"), "auth%5Bpassword%5D=")
	testkit.Lacks(t, login.String(), password)

	a.click(`link "select"`)
	a.click(`link "New item"`)
	client.Call("element.fill", P{"target": `[name="fields[name]"]`, "value": "Zoë & Co"})
	client.Call("element.click", P{"target": `input[value="Save"]`})
	testkit.Equal(t, added(), "1")

	id := lastPost()
	testkit.Contains(t, client.Call("network.get", P{"request_id": id}).Str("request.body"), `name="fields[name]"`, "Zoë & Co")
	client.Fail("network.replay", P{"request_id": id}, "confirm_required")
	testkit.Equal(t, added(), "1")
	replayed := client.Call("network.replay", P{"request_id": id, "confirm_side_effects": true})
	testkit.Contains(t, replayed.Str("body"), "has been inserted")
	testkit.Equal(t, added(), "2")
}
