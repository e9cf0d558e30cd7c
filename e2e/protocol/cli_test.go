package protocol_test

import (
	"bufio"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"browserd/internal/testkit"
)

func run(t *testing.T, wantCode int, args ...string) string {
	t.Helper()
	command := testkit.Command(t, testkit.Args(args...))
	output, _ := command.CombinedOutput()
	if code := command.ProcessState.ExitCode(); code != wantCode {
		t.Errorf("browserd %v exited with %d, want %d:\n%s", args, code, wantCode, output)
	}
	return string(output)
}

func portOf(service *testkit.Service) string {
	address, _ := url.Parse(service.URL)
	return address.Port()
}

func TestCommandLine(t *testing.T) {
	t.Parallel()
	port := portOf(testkit.Shared(t))
	testkit.Contains(t, run(t, 0, "--help"), "serve", "install", "healthcheck")
	testkit.Contains(t, run(t, 2, "--prot", "1"), "--prot", "--help")
	testkit.Contains(t, run(t, 1, "--port", "80.9"), "service_port")
	testkit.Contains(t, run(t, 1, "--tool-profile", "all"), "agent, full, puppeteer")
	testkit.Contains(t, run(t, 1, "--config", "missing.json"), "missing.json")
	testkit.Contains(t, run(t, 1, "--port", port), "in use", "--port")
	testkit.Contains(t, run(t, 0, "healthcheck", "--port", port), "connected")
	run(t, 0, "install")
}

func TestHealthWithoutABrowser(t *testing.T) {
	t.Parallel()
	service := testkit.Start(t, testkit.NoWait(), testkit.Config("browser_path", filepath.Join(t.TempDir(), "missing")), testkit.Config("log_level", "ERROR"))
	client := service.Client(t)
	testkit.Eventually(t, "/health fails", func() bool { return client.HTTP("GET", "/health", "").Status == http.StatusServiceUnavailable })
	testkit.Equal(t, client.HTTP("GET", "/ready", "").Status, http.StatusServiceUnavailable)
	testkit.Contains(t, run(t, 1, "healthcheck", "--port", portOf(service)), `{"status":"error","browser_status":"unavailable_or_failed_to_start"}`)
}

func TestSignalDrains(t *testing.T) {
	t.Parallel()
	service := testkit.Start(t, testkit.Config("tool_profile", "puppeteer"))
	client, finishing, endless := service.Client(t), newGate(t), newGate(t)
	finished := make(chan string, 1)
	go func() {
		result, failure, err := client.Send(t.Context(), "puppeteer.navigate", P{"url": finishing.url})
		finished <- encode(t, []any{result.String(), failure, err})
	}()
	stream := callOverSSE(t, service, toolCall("puppeteer_navigate", P{"url": endless.url}))
	finishing.await(t)
	endless.await(t)
	processes := descendants(t, service.PID)

	service.Signal(os.Interrupt)
	testkit.Eventually(t, "/ready says draining", func() bool { return strings.Contains(client.HTTP("GET", "/ready", "").Body, "draining") })
	client.Fail("server.status", nil, "busy")
	close(finishing.open)
	testkit.Contains(t, <-finished, "success")
	events, _ := io.ReadAll(stream)
	testkit.Contains(t, string(events), "error: cancelled")
	testkit.Equal(t, service.Wait(), 0)
	awaitEnd(t, processes)
}

// callOverSSE returns the raw stream, since the SDK's client drops an answer that arrives just before the end.
func callOverSSE(t *testing.T, service *testkit.Service, call *mcp.CallToolParams) io.Reader {
	response, err := http.Get(service.URL + "/sse")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = response.Body.Close() })
	stream := bufio.NewReader(response.Body)
	_, _ = stream.ReadString('\n')
	data, _ := stream.ReadString('\n')
	endpoint := strings.TrimSpace(strings.TrimPrefix(data, "data:"))
	for _, message := range []string{initialize, encode(t, P{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call})} {
		testkit.Equal(t, service.Client(t).HTTP("POST", endpoint, message).Status, http.StatusAccepted)
	}
	return stream
}
