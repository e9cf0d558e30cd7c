// Package grids measures page.extract on a large ag-Grid, and checks every cell.
package grids

import (
	"maps"
	"testing"
	"time"

	"browserd/internal/testkit"
	"browserd/internal/testkit/gallery"
)

type P = testkit.P

const target = 60 * time.Second

func TestMain(m *testing.M) { testkit.Main(m) }

func BenchmarkExtract10000By12(b *testing.B) {
	client := testkit.Shared(b).Client(b)
	client.Call("page.goto", P{"url": gallery.Serve(b, "aggrid") + "/?rows=10000"})
	client.Call("page.wait", P{"text": "Item 1"})
	var got, want []map[string]string
	client.Call("puppeteer.execute_javascript", P{"script": "state.rows"}).Decode("result", &want)
	testkit.Equal(b, len(want), 10_000)

	var result testkit.Result
	for b.Loop() {
		result = client.Call("page.extract", P{"target": "#app", "scroll": true, "max_chars": 10_000_000, "timeout": 600_000})
	}
	result.Decode("items", &got)
	testkit.Equal(b, result.Bool("complete"), true)
	testkit.Equal(b, len(got), len(want))
	for i := range want {
		if !maps.Equal(got[i], want[i]) {
			b.Fatalf("row %d is %v, want %v", i+1, got[i], want[i])
		}
	}
	each := b.Elapsed() / time.Duration(b.N)
	b.ReportMetric(each.Seconds(), "s")
	if each > target {
		b.Errorf("every cell is right, but it took %v, and the target is %v", each, target)
	}
}
