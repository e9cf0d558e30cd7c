// Package readme_test keeps the README true.
package readme_test

import (
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(testkit.Root(), name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestFirstExample(t *testing.T) {
	t.Parallel()
	example := regexp.MustCompile(`(?s)curl http://127.0.0.1:8080/jsonrpc -d '(.*?)'`).FindStringSubmatch(read(t, "README.md"))
	if example == nil {
		t.Fatal("the README has no curl example")
	}
	site := testkit.Site(t, map[string]string{"/": read(t, "testdata/demo/index.html")})
	clone := t.TempDir()
	client := testkit.Start(t, testkit.Dir(clone)).Client(t)

	response := client.HTTP(http.MethodPost, "/jsonrpc", strings.ReplaceAll(example[1], "http://127.0.0.1:8000", site.URL))
	testkit.Lacks(t, response.Body, `"error"`)
	testkit.Equal(t, testkit.Parse(t, response.Body).Str("3.result.text"), "Hello, world!")
	shot, err := os.Open(filepath.Join(clone, "hello.png"))
	if err != nil {
		t.Fatal(err)
	}
	defer shot.Close()
	if size, err := png.DecodeConfig(shot); err != nil || size.Width != 1280 {
		t.Errorf("the screenshot is %d wide: %v", size.Width, err)
	}
}

func TestTableListsThePagesThatExist(t *testing.T) {
	t.Parallel()
	readme := read(t, "README.md")
	for _, link := range regexp.MustCompile(`\]\((docs/[^)#]+)`).FindAllStringSubmatch(readme, -1) {
		read(t, link[1])
	}
	pages, err := filepath.Glob(filepath.Join(testkit.Root(), "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range pages {
		if name := "docs/" + filepath.Base(page); !strings.Contains(readme, "]("+name+")") {
			t.Errorf("the README does not link to %s", name)
		}
	}
}
