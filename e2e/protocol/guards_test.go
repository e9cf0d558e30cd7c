package protocol_test

import (
	"net/http"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

const statusRequest = `{"jsonrpc":"2.0","id":1,"method":"server.status"}`

var guardedRoutes = []string{"POST /jsonrpc", "POST /mcp", "POST /mcp/", "GET /mcp", "DELETE /mcp", "GET /sse", "GET /sse/", "POST /sse"}

func TestHostAndOriginRules(t *testing.T) {
	service := testkit.Shared(t)
	client := service.Client(t)
	for _, foreign := range [][3]string{
		{"Host", "evil.example", "allowed_hosts"},
		{"Host", "localhost.evil.example", "allowed_hosts"},
		{"Origin", "https://evil.example", "allowed_origins"},
		{"Origin", "http://127.0.0.1:1", "allowed_origins"},
		{"Origin", "null", "allowed_origins"},
	} {
		for _, route := range guardedRoutes {
			method, path, _ := strings.Cut(route, " ")
			response := client.HTTP(method, path, statusRequest, foreign[0], foreign[1])
			testkit.Equal(t, response.Status, http.StatusForbidden)
			testkit.Contains(t, response.Body, foreign[2])
		}
		testkit.Equal(t, client.HTTP("GET", "/health", "", foreign[0], foreign[1]).Body, `{"status":"ok","browser_status":"connected"}`+"\n")
	}
	for _, own := range [][2]string{
		{"Host", "localhost:9"}, {"Host", "[::1]:9"}, {"Host", "Browserd.example:443"}, {"Origin", service.URL}, {"Origin", "https://app.example"},
	} {
		testkit.Equal(t, summary(t, client.HTTP("POST", "/jsonrpc", statusRequest, own[0], own[1])), "1:ok")
	}
	preflight := client.HTTP("OPTIONS", "/sse", "", "Origin", "https://app.example", "Access-Control-Request-Headers", "authorization")
	testkit.Equal(t, preflight.Header.Get("Access-Control-Allow-Origin"), "https://app.example")
	testkit.Equal(t, preflight.Header.Get("Access-Control-Allow-Headers"), "authorization")
}

func TestWrongRoutesSayWhereToGo(t *testing.T) {
	client := testkit.Shared(t).Client(t)
	for path, status := range map[string]int{"/": http.StatusNotFound, "/jsonrpc": http.StatusMethodNotAllowed} {
		response := client.HTTP("GET", path, "")
		testkit.Equal(t, response.Status, status)
		testkit.Contains(t, response.Body, "POST JSON-RPC to /jsonrpc")
	}
}

func TestBearerToken(t *testing.T) {
	t.Parallel()
	const token = "s3cret-token"
	service := testkit.Start(t, testkit.Config("auth.token", token), testkit.Config("log_level", "debug"), testkit.Config("tool_profile", "puppeteer"))
	stranger, client := service.ClientAs(t, ""), service.Client(t)
	for _, route := range guardedRoutes {
		method, path, _ := strings.Cut(route, " ")
		for _, authorization := range []string{"", "Bearer", "Bearer " + token + "x", "Basic " + token} {
			response := stranger.HTTP(method, path+"?access_token="+token, statusRequest, "Authorization", authorization)
			testkit.Equal(t, response.Status, http.StatusUnauthorized)
			testkit.Contains(t, response.Header.Get("WWW-Authenticate"), "Bearer")
		}
	}
	testkit.Equal(t, stranger.HTTP("GET", "/ready", "").Status, http.StatusOK)
	testkit.Equal(t, summary(t, client.HTTP("POST", "/jsonrpc", statusRequest, "Host", "any.example")), "1:ok")
	rebound := client.HTTP("POST", "/jsonrpc", statusRequest, "Host", "evil.example", "Origin", "http://evil.example")
	testkit.Equal(t, rebound.Status, http.StatusForbidden)

	tools := client.MCP()
	tools.Call("puppeteer_navigate", P{"url": formSite(t).URL})
	tools.Call("puppeteer_fill_form_field", P{"selector": "#name", "value": "typed-value"})
	tools.Call("puppeteer_execute_javascript", P{"script": "'script-text'"})
	_, err := tools.Session.CallTool(t.Context(), toolCall("page_info", nil))
	if err == nil || !strings.Contains(err.Error(), "--tool-profile full") {
		t.Errorf("a tool outside the profile gave %v", err)
	}

	testkit.Equal(t, service.Stop(), 0)
	testkit.Lacks(t, service.Logs(), token, "typed-value", "script-text")
	for line := range strings.Lines(service.Logs()) {
		testkit.Parse(t, line).Str("msg")
	}
}
