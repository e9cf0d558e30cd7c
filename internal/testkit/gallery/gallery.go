// Package gallery serves the pages of testdata/gallery, which use real libraries from npm.
package gallery

import (
	"crypto/sha256"
	"fmt"
	"html"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"

	"browserd/internal/testkit"
)

// Serve bundles testdata/gallery/pages/NAME.jsx and returns the address of a page that runs it. The
// page has an empty element with the id "app". A page keeps its application's own state in
// window.state, and may read its address's query.
func Serve(t testing.TB, name string) string {
	t.Helper()
	root := filepath.Join(testkit.Root(), "testdata", "gallery")
	folder, err := bundle(root, name)
	if err != nil {
		t.Fatalf("bundling %s, whose packages make test-apps installs: %v", name, err)
	}
	style := ""
	if _, err := os.Stat(filepath.Join(folder, "page.css")); err == nil {
		style = `<link rel="stylesheet" href="/bundle/page.css">`
	}
	return testkit.Site(t, map[string]any{
		"/": fmt.Sprintf(`<!doctype html><html lang="en"><meta charset="utf-8"><title>%s</title>%s
			<body><div id="app"></div><script src="/bundle/page.js"></script>`, html.EscapeString(name), style),
		"/bundle/": http.StripPrefix("/bundle", http.FileServer(http.Dir(folder))),
		"/npm/":    http.StripPrefix("/npm", http.FileServer(http.Dir(filepath.Join(root, "node_modules")))),
	}).URL
}

// bundle returns the folder of a page's bundle, which is kept until the page, a module in
// pages/shared or the lock file changes.
func bundle(root, name string) (string, error) {
	entry := filepath.Join(root, "pages", name+".jsx")
	shared, _ := filepath.Glob(filepath.Join(root, "pages", "shared", "*"))
	sum := sha256.New()
	for _, path := range append(shared, entry, filepath.Join(root, "package-lock.json")) {
		content, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		sum.Write(content)
	}
	folder := filepath.Join(testkit.Root(), ".cache", "gallery", fmt.Sprintf("%s-%x", name, sum.Sum(nil)[:8]))
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(folder, "lock")) // Tests run side by side.
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()
	script := filepath.Join(folder, "page.js")
	if _, err := os.Stat(script); err == nil {
		return folder, nil
	}
	output, err := exec.Command(filepath.Join(root, "node_modules", ".bin", "esbuild"), entry, "--bundle", "--minify", "--jsx=automatic",
		"--outfile="+script, "--loader:.ttf=dataurl", `--define:process.env.NODE_ENV="production"`, "--define:process.env={}",
		"--log-level=error").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return folder, nil
}
