package team_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

func metric(t *testing.T, client *testkit.Client, series string) int {
	t.Helper()
	_, rest, _ := strings.Cut(client.HTTP(http.MethodGet, "/metrics", "").Body, "\nbrowserd_"+series+" ")
	spelled, _, _ := strings.Cut(rest, "\n")
	value, err := strconv.Atoi(spelled)
	if err != nil {
		t.Fatalf("there is no metric %s", series)
	}
	return value
}

func TestMetricsCountAndNameNobody(t *testing.T) {
	client := alice(t)
	site, _ := witness(t)
	client.Call("page.goto", P{"url": site})
	client.Fail("page.goto", P{"url": named(site, "denied")}, "forbidden")
	client.Fail("made.up", nil, "method_not_found")
	for _, series := range []string{
		`calls_total{method="page.goto",outcome="ok"}`, `calls_total{method="page.goto",outcome="forbidden"}`, `calls_total{method="unknown",outcome="method_not_found"}`,
		`call_duration_seconds_bucket{method="page.goto",le="+Inf"}`, "live_contexts", "browser_up", "network_refusals_total",
	} {
		if metric(t, client, series) < 1 {
			t.Errorf("%s is 0", series)
		}
	}
	testkit.Equal(t, metric(t, client, "relaunches_total")+metric(t, client, "queue_depth"), 0)
	before := metric(t, client, `refusals_total{reason="auth"}`)
	testkit.Equal(t, client.HTTP(http.MethodGet, "/metrics", "", "Origin", "http://other.localhost").Status, 403)
	testkit.Equal(t, testkit.Shared(t).ClientAs(t, "").HTTP(http.MethodGet, "/metrics", "").Status, 401)
	testkit.Equal(t, metric(t, client, `refusals_total{reason="auth"}`), before+1)
	testkit.Equal(t, metric(t, client, `refusals_total{reason="perimeter"}`), 1)
	all := client.HTTP(http.MethodGet, "/metrics", "").Body
	testkit.Lacks(t, all, "alice", client.Context, "localhost", "127.0.0.1", "made.up")
	for line := range strings.Lines(all) {
		if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "browserd_") {
			t.Errorf("a metric lacks the prefix: %s", line)
		}
	}
}
