package acting_test

import (
	"encoding/json"
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

var update = flag.Bool("update", false, "write the results of its examples into docs/agents.md")

func TestExamplesOfTheManual(t *testing.T) {
	const demoURL = "http://127.0.0.1:8000"
	path := filepath.Join(testkit.Root(), "docs", "agents.md")
	manual, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	demo := http.FileServer(http.Dir(filepath.Join(testkit.Root(), "testdata", "demo"))).ServeHTTP
	site := testkit.Site(t, map[string]any{"/": demo, "/shop.html": demo})
	agent, calls := testkit.Shared(t).Client(t).MCP(), 0
	rerun := regexp.MustCompile("(?s)```text\n.*?```").ReplaceAllStringFunc(string(manual), func(example string) string {
		var transcript strings.Builder
		for _, call := range regexp.MustCompile(`(?m)^> (\w+) (.*)$`).FindAllStringSubmatch(example, -1) {
			calls++
			result := agent.Try(call[1], json.RawMessage(strings.ReplaceAll(call[2], demoURL, site.URL)))
			transcript.WriteString(call[0] + "\n" + strings.ReplaceAll(result.Text, site.URL, demoURL) + "\n")
		}
		now := "```text\n" + transcript.String() + "```"
		if !*update {
			testkit.Equal(t, now, example)
		}
		return now
	})
	if calls == 0 {
		t.Error("the manual has no examples")
	}
	if *update {
		if err := os.WriteFile(path, []byte(rerun), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
