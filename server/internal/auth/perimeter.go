package auth

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"browserd/internal/fault"
	"browserd/internal/metrics"
	"browserd/internal/text"
	"browserd/server/internal/wire"
)

// Perimeter applies the peer, Host and Origin rules, and CORS for allowed_origins.
// It needs no token, so it also fits routes that are public.
func (g *Gate) Perimeter(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if refusal := g.refusal(r); refusal != nil {
			g.refused(metrics.Perimeter)
			wire.Refuse(w, http.StatusForbidden, refusal)
			return
		}
		if origin := r.Header.Get("Origin"); origin != "" {
			header := w.Header()
			header.Add("Vary", "Origin")
			header.Set("Access-Control-Allow-Origin", origin)
			header.Set("Access-Control-Expose-Headers", "Mcp-Session-Id, WWW-Authenticate, "+wire.RequestIDHeader)
			if r.Method == http.MethodOptions {
				header.Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
				header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
				w.WriteHeader(http.StatusNoContent)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

func (g *Gate) refusal(r *http.Request) *fault.Error {
	switch origin := r.Header.Get("Origin"); {
	case !g.Enabled() && !g.allowNone && !addressOf(r.RemoteAddr).IsLoopback():
		return fault.New(fault.Forbidden, "only loopback peers are served until auth.token or auth.allow_none is set").
			WithHint("Set auth.token and send it as a bearer token, or set auth.allow_none on a network that you trust.")
	case !g.Enabled() && !g.isOwnHost(r):
		return fault.New(fault.Forbidden, "the Host %q is not in allowed_hosts", text.Clip(r.Host, 100)).
			WithHint("Add it to allowed_hosts, or set auth.token.")
	case origin != "" && !g.allowsOrigin(r, origin):
		return fault.New(fault.Forbidden, "the Origin %q is not in allowed_origins", text.Clip(origin, 100)).
			WithHint("Add it to allowed_origins if its pages may drive the browser.")
	}
	return nil
}

// isOwnHost tells the service's names from one that a site has pointed at its address.
func (g *Gate) isOwnHost(r *http.Request) bool {
	address := addressOf(r.Host)
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr); ok && address.IsValid() && address == addressOf(local.String()) {
		return true
	}
	return address.IsLoopback() || slices.ContainsFunc(g.hosts, func(allowed string) bool {
		return strings.EqualFold(allowed, r.Host) || strings.EqualFold(strings.Trim(allowed, "[]"), hostname(r.Host))
	})
}

// allowsOrigin counts another port of this machine as foreign: it may serve anyone's pages.
func (g *Gate) allowsOrigin(r *http.Request, origin string) bool {
	if parsed, err := url.Parse(origin); err == nil && strings.EqualFold(parsed.Host, r.Host) && g.isOwnHost(r) {
		return true
	}
	return slices.ContainsFunc(g.origins, func(allowed string) bool {
		return strings.EqualFold(strings.TrimSuffix(allowed, "/"), origin)
	})
}

func hostname(hostport string) string { return (&url.URL{Host: hostport}).Hostname() }

// addressOf returns the zero address for a name.
func addressOf(hostport string) netip.Addr {
	address, _ := netip.ParseAddr(hostname(hostport))
	return address.Unmap()
}
