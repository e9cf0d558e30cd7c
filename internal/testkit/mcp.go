package testkit

import (
	"context"
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// MCP is an MCP client.
type MCP struct {
	Session *mcp.ClientSession
	t       testing.TB
}

// ToolResult is what a model would be shown.
type ToolResult struct {
	Text    string
	Images  []*mcp.ImageContent
	IsError bool
}

// MCP connects to /mcp as the same owner and in the same context, on the newest revision.
func (c *Client) MCP() *MCP {
	c.t.Helper()
	return Connect(c.t, &mcp.StreamableClientTransport{Endpoint: c.service.URL + "/mcp", HTTPClient: c.HTTPClient()}, "")
}

// HTTPClient returns an HTTP client that sends the token and the context.
func (c *Client) HTTPClient() *http.Client { return &http.Client{Transport: identifying{c}} }

type identifying struct{ client *Client }

func (i identifying) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	i.client.identify(request.Header)
	return http.DefaultTransport.RoundTrip(request)
}

// Connect opens a session that ends with the test. The empty revision is the newest.
// For stdio, pass a mcp.CommandTransport of Command(t, Args("--transport", "stdio")).
func Connect(t testing.TB, transport mcp.Transport, revision string) *MCP {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "testkit", Version: "1"}, nil)
	session, err := client.Connect(context.Background(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatalf("connecting over MCP: %v", err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return &MCP{session, t}
}

// Try calls a tool, such as page_goto. Only a protocol error fails the test.
func (m *MCP) Try(tool string, arguments any) ToolResult {
	m.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 2*patience)
	defer cancel()
	answer, err := m.Session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		m.t.Fatalf("%s: %v", tool, err)
	}
	result := ToolResult{IsError: answer.IsError}
	for _, block := range answer.Content {
		switch block := block.(type) {
		case *mcp.TextContent:
			result.Text += block.Text
		case *mcp.ImageContent:
			result.Images = append(result.Images, block)
		}
	}
	return result
}

// Call returns a tool's text, and fails the test on an error.
func (m *MCP) Call(tool string, arguments any) string {
	m.t.Helper()
	result := m.Try(tool, arguments)
	if result.IsError {
		m.t.Fatalf("%s failed:\n%s", tool, result.Text)
	}
	return result.Text
}

// Fail returns the text of a tool's error, and fails the test unless it is of that kind.
func (m *MCP) Fail(tool string, arguments any, kind string) string {
	m.t.Helper()
	result := m.Try(tool, arguments)
	if !result.IsError {
		m.t.Fatalf("%s gave a result, want an error of kind %s:\n%s", tool, kind, result.Text)
	}
	Contains(m.t, result.Text, "error: "+kind+" (")
	return result.Text
}
