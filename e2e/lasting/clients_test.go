//go:build linux

package lasting

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"browserd/internal/testkit"
	"browserd/internal/testkit/procs"
)

const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`

func toolCall(tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments)
}

// This client opens no stream, so it could answer no ping, and it ends each session after one call.
func TestPageOutlivesMCPSessions(t *testing.T) {
	t.Parallel()
	client, site := testkit.Shared(t).Client(t), newShop(t)
	once := func(tool, arguments string) string {
		headers := []string{"Content-Type", "application/json", "Accept", "application/json, text/event-stream"}
		headers = append(headers, "Mcp-Session-Id", client.HTTP("POST", "/mcp", initialize, headers...).Header.Get("Mcp-Session-Id"))
		defer func() { testkit.Equal(t, client.HTTP("DELETE", "/mcp", "", headers...).Status/100, 2) }()
		return client.HTTP("POST", "/mcp", toolCall(tool, arguments), headers...).Body
	}
	once("page_goto", `{"url":"`+site.URL+`"}`)
	once("element_fill", `{"target":"#note","value":"still here"}`)
	testkit.Contains(t, once("page_evaluate", `{"script":"note.value"}`), "still here")
	testkit.Contains(t, client.MCP().Call("page_evaluate", P{"script": "note.value"}), "still here")
}

// The second run finds the first one's last cookie, which only the save at the end can have caught.
func TestKilledStdioClientLeavesTheLoginAndNoProcess(t *testing.T) {
	t.Parallel()
	site, stateDir := newShop(t), t.TempDir()
	for _, session := range [][][3]string{
		{{"page_goto", `{"url":"` + site.URL + `/login?ann"}`, "ann"}, {"page_evaluate", `{"script":"document.cookie = 'last=word'"}`, "word"}},
		{{"page_evaluate", `{"script":"document.title + document.cookie"}`, as("ann") + "last=word"}},
	} {
		// cat is the client: it alone holds the service's input open.
		host, service := exec.Command("cat"), testkit.Command(t, testkit.Args("--transport", "stdio"), testkit.Config("state_dir", stateDir))
		requests := must(host.StdinPipe())
		service.Stdin = must(host.StdoutPipe())
		answers := bufio.NewReader(must(service.StdoutPipe()))
		check(host.Start())
		check(service.Start())
		t.Cleanup(func() { _, _ = host.Process.Kill(), service.Process.Kill() })
		exchange := func(message string) string {
			must(io.WriteString(requests, message+"\n"))
			return must(answers.ReadString('\n'))
		}
		exchange(initialize)
		for _, call := range session {
			testkit.Contains(t, exchange(toolCall(call[0], call[1])), call[2])
		}
		family := procs.Below(service.Process.Pid)
		testkit.Equal(t, len(family) > 2, true)
		check(host.Process.Signal(os.Kill))
		testkit.Equal(t, service.Wait(), nil)
		_ = host.Wait()
		testkit.Eventually(t, "every process to end", func() bool { return !slices.ContainsFunc(family, procs.Process.Alive) })
		testkit.Equal(t, len(must(filepath.Glob(stateDir+"/run/launch-*"))), 0)
	}
}
