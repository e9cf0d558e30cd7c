package people_test

import (
	"testing"

	"browserd/internal/testkit"
)

func TestBrowseLeavesAnAgentsProfileAlone(t *testing.T) {
	t.Parallel()
	site := testkit.Site(t, map[string]string{
		"/login": `<!doctype html><script>document.cookie = 'user=ann'</script>`,
		"/":      `<!doctype html><p></p><script>document.querySelector('p').append(document.cookie || 'nobody')</script>`,
	})
	state, profile := testkit.Config("state_dir", t.TempDir()), testkit.Config("default_profile", "default")
	agent := testkit.Start(t, state, profile)
	agent.Client(t).Call("page.goto", P{"url": site.URL + "/login", "context": "default"})
	agent.Stop()

	who := testkit.Args("browse", site.URL, "--text", "p")
	out, _ := run(t, 0, who, state)
	testkit.Equal(t, out, "nobody\n")
	out, _ = run(t, 0, who, state, profile)
	testkit.Equal(t, out, "user=ann\n")

	other := testkit.Config("default_profile", "other")
	out, _ = run(t, 0, who, state, other)
	testkit.Equal(t, out, "nobody\n")
	run(t, 0, testkit.Args("browse", site.URL+"/login", "--url"), state, other)
	out, _ = run(t, 0, who, state, other)
	testkit.Equal(t, out, "user=ann\n")
}

func TestCallExplainsMethods(t *testing.T) {
	t.Parallel()
	out, _ := run(t, 0, testkit.Args("call", "element.click", "--help"))
	testkit.Contains(t, out, "element.click", "`click_count`", "Result:")
	testkit.Lacks(t, out, "element.fill", "Usage:")
	for _, args := range [][]string{{"call", "--help"}, {"call", "page.got", "--help"}} {
		out, _ = run(t, 0, testkit.Args(args...))
		testkit.Contains(t, out, "Usage:", "page.       goto ", "puppeteer. ")
	}
}

func TestBrowseChangesHowTargetsAreRead(t *testing.T) {
	t.Parallel()
	site := testkit.Site(t, map[string]string{"/": `<!doctype html><label>Name <input id=who></label><button onclick="log.append(who.value)">Send</button><p id=log></p>`})
	out, _ := run(t, 0, testkit.Args("browse", site.URL, "--fill", "Name=Ann", "--by", "label", "--by", "text", "--click", "Send", "--by", "css", "--text", "#log"))
	testkit.Equal(t, out, "Ann\n")
	_, errs := run(t, 2, testkit.Args("browse", site.URL, "--by", "css", "--by", "colour"))
	testkit.Contains(t, errs, "placeholder")
}
