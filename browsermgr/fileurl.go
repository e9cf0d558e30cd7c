package browsermgr

import (
	"io"
	"mime"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"browserd/internal/fault"
)

// maxFileURLBytes bounds a file behind a file: URL, which passes through memory.
const maxFileURLBytes = 32 << 20

// readFileURL returns what a file: URL names, if that lies inside the file boundary.
func (c *Context) readFileURL(address string) (content []byte, path string, err error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host != "" && parsed.Host != "localhost" || !strings.HasPrefix(parsed.Path, "/") || strings.HasPrefix(parsed.Path, "//") {
		return nil, "", fault.Params(`a file URL must name a path of the service's host, as file:///folder/page.html does`)
	}
	if path = filepath.FromSlash(parsed.Path); filepath.VolumeName(path[1:]) != "" {
		path = path[1:]
	}
	file, err := c.manager.host.Open(c.Owner, path)
	if err != nil {
		return nil, "", err
	}
	defer func() { _ = file.Close() }()
	if content, err = io.ReadAll(io.LimitReader(file, maxFileURLBytes+1)); len(content) > maxFileURLBytes {
		return nil, "", fault.New(fault.TooLarge, "%s is over the %d MiB that a file URL may name", path, maxFileURLBytes>>20).WithHint("Serve it over http, or store it with file.put.")
	}
	return content, path, err
}

// checkFileURL refuses a navigation to a file that serveFile would not serve.
func (c *Context) checkFileURL(address string) error {
	if c.manager.cfg.BrowserType != "chromium" {
		return unsupported("a file URL") // Other browsers read files without asking us.
	}
	_, _, err := c.readFileURL(address)
	return err
}

// serveFile answers a request for a file: URL in the browser's place. A page from a file may link to, frame
// or load any other file, so each of those passes the boundary too, and the browser never opens one itself.
func (s *session) serveFile(route playwright.Route) {
	content, path, err := s.context.readFileURL(route.Request().URL())
	if err != nil {
		_ = route.Fulfill(playwright.RouteFulfillOptions{Status: new(http.StatusForbidden), Body: "This file is missing, or outside the folders that browserd may read.", ContentType: new("text/plain; charset=utf-8")})
		return
	}
	kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";") // The file says its own charset.
	if kind == "" {
		kind = http.DetectContentType(content)
	}
	_ = route.Fulfill(playwright.RouteFulfillOptions{Body: content, ContentType: &kind}) // Its page may have gone.
}
