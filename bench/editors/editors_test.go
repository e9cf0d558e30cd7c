// Package editors measures calls on a document of 10,000 lines in each code editor. The service
// runs with allow_javascript off, which editors must not need.
package editors

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"browserd/internal/testkit"
	"browserd/internal/testkit/gallery"
)

type P = testkit.P

const (
	lines  = 10_000
	target = time.Second
)

func TestMain(m *testing.M) { testkit.Main(m) }

func document(round int) string {
	var text strings.Builder
	for line := range lines {
		fmt.Fprintf(&text, "let round%d_%d = %d;\n", round, line, line)
	}
	return text.String()
}

func BenchmarkEditors(b *testing.B) {
	address := gallery.Serve(b, "editors")
	service := testkit.Start(b, testkit.Config("allow_javascript", false))
	for _, editor := range []string{"monaco", "codemirror5", "codemirror6", "ace"} {
		b.Run(editor, func(b *testing.B) {
			c := service.Client(b)
			c.Call("page.goto", P{"url": fmt.Sprintf("%s/?editor=%s&lines=%d", address, editor, lines)})
			c.Call("page.wait", P{"target": "textbox", "by": "role"})
			times := map[string][]time.Duration{}
			timed := func(name, method string, params P) testkit.Result {
				began := time.Now()
				result := c.Call(method, params)
				times[name] = append(times[name], time.Since(began))
				return result
			}
			for round := 0; b.Loop(); round++ {
				text := document(round)
				timed("fill", "element.fill", P{"target": "#box", "value": text})
				timed("replace", "element.fill", P{"target": "#box", "replace": "= 9000;", "value": "= needle;"})
				timed("append", "element.fill", P{"target": "#box", "value": "end();", "append": true})
				testkit.Equal(b, timed("search", "page.search", P{"text": "needle"}).Int("count"), 1)
				testkit.Contains(b, timed("snapshot", "page.snapshot", nil).Str("snapshot"), fmt.Sprintf("(%d lines)", lines+1))
				read := timed("read", "page.read", P{"target": "#box", "format": "text", "max_chars": 1_000_000})
				if read.Str("content") != strings.Replace(text, "= 9000;", "= needle;", 1)+"end();" {
					b.Fatal("the document that was read is not the one that was written")
				}
			}
			for name, taken := range times {
				slices.Sort(taken)
				median := taken[len(taken)/2]
				b.ReportMetric(float64(median.Microseconds())/1000, name+"-ms")
				if median > target {
					b.Errorf("%s took %v; the target is %v", name, median, target)
				}
			}
		})
	}
}
