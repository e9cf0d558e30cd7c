// Package files measures what moving a 500 MB file adds to the service's memory. It needs Linux.
package files

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"browserd/internal/testkit"
)

type P = testkit.P

const (
	size     = 500_000_000
	mostMB   = 50
	patience = 300_000
)

func TestMain(m *testing.M) { testkit.Main(m) }

func content() io.Reader { return io.LimitReader(rand.NewChaCha8([32]byte{}), size) }

// megabytes reads one of a process's memory figures.
func megabytes(b *testing.B, pid int, field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	testkit.Equal(b, err, nil)
	kilobytes, _ := strconv.ParseFloat(string(regexp.MustCompile(field + `:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	return kilobytes * 1024 / 1e6
}

func BenchmarkLargeFile(b *testing.B) {
	site := testkit.Site(b, map[string]any{
		"/": `<a href=/large>Get</a><form method=post action=/sink enctype=multipart/form-data><input name=f type=file><button>Send</button></form>`,
		"/large": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", "attachment")
			_, _ = io.Copy(w, content())
		},
		"/sink": func(w http.ResponseWriter, r *http.Request) {
			parts, _ := r.MultipartReader()
			part, _ := parts.NextPart()
			count, _ := io.Copy(io.Discard, part)
			fmt.Fprintf(w, "<p>Got %d.", count)
		},
	})
	service := testkit.Start(b)
	c := service.Client(b)
	c.Call("page.goto", P{"url": site.URL})

	table := &strings.Builder{}
	fmt.Fprintln(table, "| 500 MB | Seconds | Peak memory added (MB) |\n|---|---|---|")
	measure := func(name string, work func()) {
		const resetPeak = "5"
		testkit.Equal(b, os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", service.PID), []byte(resetPeak), 0o600), nil)
		before, began := megabytes(b, service.PID, "VmRSS"), time.Now()
		work()
		added := megabytes(b, service.PID, "VmHWM") - before
		fmt.Fprintf(table, "| %s | %.1f | %.1f |\n", name, time.Since(began).Seconds(), added)
		if added >= mostMB {
			b.Errorf("%s added %.1f MB, and must add less than %d", name, added, mostMB)
		}
	}
	transfer := func(method, path string, body io.Reader, into io.Writer) int64 {
		request, _ := http.NewRequestWithContext(b.Context(), method, service.URL+path, body)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			b.Fatal(err)
		}
		defer func() { _ = response.Body.Close() }()
		count, _ := io.Copy(into, response.Body)
		return count
	}

	var id string
	measure("Download by a page", func() {
		c.Call("element.click", P{"target": "a"})
		id = c.Call("page.wait", P{"download": true, "timeout": patience}).Str("file_id")
	})
	measure("GET /files", func() { testkit.Equal(b, transfer(http.MethodGet, "/files/"+id, nil, io.Discard), size) })
	c.Call("file.delete", P{"file_id": id})
	measure("POST /files", func() {
		var answer strings.Builder
		transfer(http.MethodPost, "/files?name=large.bin", content(), &answer)
		id = testkit.Parse(b, answer.String()).Str("file_id")
	})
	measure("Upload through a form", func() {
		c.Call("element.upload", P{"target": "input", "file_ids": []string{id}})
		c.Call("element.click", P{"target": "button", "timeout": patience, "expect": P{"text": fmt.Sprintf("Got %d.", size)}})
	})
	fmt.Print(table)
}
