package mcp

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"net/url"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"browserd/internal/fault"
	"browserd/server/internal/wire"
)

const (
	// firstStatelessRevision has no sessions; revisions compare as dates.
	firstStatelessRevision = "2026-07-28"
	// pingInterval keeps proxies and HTTP clients from dropping an idle SSE stream.
	pingInterval = 30 * time.Second
)

var errNoSession = fault.New(fault.InvalidRequest, "there is no such MCP session").
	WithHint("Start a new session. Contexts outlive sessions, so nothing is lost.")

// newHandler leaves Host and size to the checks that every route shares.
func (f *Front) newHandler(stateless bool) *sdk.StreamableHTTPHandler {
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return f.server }, &sdk.StreamableHTTPOptions{
		Stateless: stateless, PropagateRequestCancellation: stateless, DisableLocalhostProtection: true, MaxRequestBodyBytes: -1,
	})
}

// ServeStreamable serves every revision of Streamable HTTP. The older ones
// cancel by notification, which takes a session.
func (f *Front) ServeStreamable(w http.ResponseWriter, r *http.Request) {
	caller := wire.CallerOf(r)
	ctx := withPeer(r.Context(), peer{caller: caller})
	if r.Method == http.MethodGet {
		var cancel context.CancelFunc
		ctx, cancel = wire.Until(ctx, f.closed)
		defer cancel()
	}
	r = r.Clone(ctx)
	r.Header.Set(wire.ContextHeader, caller.Context) // Tool handlers see the headers but not the URL.
	if r.Method == http.MethodPost && !f.checkBody(w, r) {
		return
	}
	switch id := r.Header.Get("Mcp-Session-Id"); {
	case r.Header.Get("Mcp-Protocol-Version") >= firstStatelessRevision:
		f.stateless.ServeHTTP(w, r)
	case id == "" || f.sessions.use(caller.Owner, id) != nil:
		f.stateful.ServeHTTP(w, r)
	case caller.Affinity != "" && r.Method == http.MethodPost:
		// A load balancer routes by context, so the session may be on another replica, or gone with one.
		r.Header.Del("Mcp-Session-Id")
		f.stateless.ServeHTTP(w, r.WithContext(withPeer(ctx, peer{caller, ctx.Done()})))
	case caller.Affinity != "" && r.Method == http.MethodGet:
		// Nothing is ever sent on this stream, but a client that cannot reopen it gives its session up.
		w.Header().Set("Content-Type", "text/event-stream")
		w.Header().Set("Cache-Control", "no-cache")
		_, _ = io.WriteString(w, ": ok\n\n")
		_ = http.NewResponseController(w).Flush()
		<-ctx.Done()
	default:
		wire.Refuse(w, http.StatusNotFound, errNoSession)
	}
}

// checkBody applies the limits, and answers the request if it fails them.
func (f *Front) checkBody(w http.ResponseWriter, r *http.Request) bool {
	body, ok := wire.ReadBody(w, r, f.maxRequestBytes)
	if !ok {
		return false
	}
	body, failure := wire.CheckJSON(body)
	if failure == nil && body[0] == '[' {
		_, failure = wire.SplitBatch(body)
	}
	if failure != nil {
		wire.Refuse(w, http.StatusBadRequest, failure)
		return false
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return true
}

// OpenSSE serves an HTTP+SSE session for as long as its stream is open.
// The context that this request names holds for the whole session.
func (f *Front) OpenSSE(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	caller, id := wire.CallerOf(r), rand.Text()
	query := url.Values{"sessionid": {id}}
	if caller.Context != "" {
		query.Set("context", caller.Context) // A load balancer that hashes on it finds this replica again.
	}
	transport := &sdk.SSEServerTransport{Endpoint: f.publicPath + r.URL.Path + "?" + query.Encode(), Response: w, MaxRequestBodyBytes: -1}
	held := &session{id: id, end: cancel, sse: transport}
	f.sessions.add(caller.Owner, held)
	defer f.sessions.remove(caller.Owner, held)

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache")
	requests := newPending()
	opened, err := f.server.Connect(withPeer(ctx, peer{caller, ctx.Done()}), sseTransport{transport, requests}, nil)
	if err != nil {
		return // The stream could not be written to.
	}
	defer func() { _ = opened.Close() }()
	ticker := time.NewTicker(pingInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-f.closed:
			requests.await(ctx.Done())
			return
		case <-ticker.C:
			pingCtx, stop := context.WithTimeout(ctx, time.Second)
			_ = opened.Ping(pingCtx, nil) // A client that does not answer keeps its session.
			stop()
		}
	}
}

// PostSSE takes a message for an HTTP+SSE session.
func (f *Front) PostSSE(w http.ResponseWriter, r *http.Request) {
	id := r.URL.Query().Get("sessionid")
	switch held := f.sessions.use(wire.CallerOf(r).Owner, id); {
	case id == "": // 405 tells a client that tries Streamable HTTP first to fall back.
		w.Header().Set("Allow", http.MethodGet)
		wire.Refuse(w, http.StatusMethodNotAllowed, fault.New(fault.InvalidRequest, "this is the HTTP+SSE transport, whose sessions begin with GET").
			WithHint("For Streamable HTTP use mcp_path, which is /mcp by default."))
	case held == nil || held.sse == nil:
		wire.Refuse(w, http.StatusNotFound, errNoSession)
	case f.checkBody(w, r):
		held.sse.ServeHTTP(w, r)
	}
}
