package acting_test

import (
	"testing"

	"browserd/internal/testkit"
)

func step(method string, params P) P { return P{"method": method, "params": params} }

func TestStepsRunASequence(t *testing.T) {
	site := testkit.Site(t, map[string]string{
		"/": `<title>Log in</title><form action=/home onsubmit="return confirm('Sure?')"><input name=user><button>Enter</button></form>`, "/home": `<title>Home</title><h1>Welcome</h1>`,
	})
	client := testkit.Shared(t).Client(t)
	run := client.Call("steps.run", P{"steps": []P{
		step("page.goto", P{"url": site.URL}), step("keyboard_press", P{"target": "input", "text": "ann"}),
		step("element.click", P{"target": "button"}), step("dialog.handle", P{"accept": true}), step("page.wait", P{"url": "user=ann"}),
	}})
	testkit.Equal(t, run.Bool("ok"), true)
	testkit.Equal(t, run.Str("results.0.result.title"), "Log in")
	testkit.Lacks(t, run.JSON("results"), "changes", "snapshot")
	testkit.Contains(t, run.JSON("changes"), "Welcome", `"title":"Home"`)
}

func TestStepsThatFail(t *testing.T) {
	client, _ := open(t, `<button onclick="this.textContent = 'Pressed'">Go</button>`)
	steps := []P{step("page.goto", P{"url": "file:///nothing"}), step("steps.run", P{"steps": []P{}}), step("no.such", nil), step("element.click", P{"target": "button"})}
	stopped := client.Call("steps.run", P{"steps": steps})
	testkit.Equal(t, stopped.Bool("ok"), false)
	testkit.Equal(t, len(stopped.List("results")), 1)
	testkit.Equal(t, stopped.Str("results.0.error.data.kind"), "forbidden")
	testkit.Contains(t, stopped.JSON("notices"), "3 later")
	continued := client.Call("steps.run", P{"steps": steps, "on_error": "continue"})
	testkit.Equal(t, continued.Int("results.1.error.code"), -32602)
	testkit.Equal(t, continued.Int("results.2.error.code"), -32601)
	testkit.Contains(t, continued.Str("changes.diff"), "Pressed")
}
