// Package auth decides who may reach the service, and names the owner of each request.
package auth

import (
	"crypto/sha256"
	"net/http"
	"strings"

	"browserd/config"
	"browserd/internal/fault"
	"browserd/server/internal/wire"
)

// tokenOwner is the owner whose token is auth.token. It is the owner without
// auth too, so that adding a token keeps a user's profiles and files.
const tokenOwner = wire.LocalOwner

// Gate applies the configured rules.
type Gate struct {
	// owners is keyed by digest, so the time of a look-up says nothing about a token.
	owners         map[[sha256.Size]byte]string
	allowNone      bool
	hosts, origins []string
}

// New returns the gate of a configuration.
func New(cfg config.Config) *Gate {
	g := &Gate{
		owners: map[[sha256.Size]byte]string{}, allowNone: cfg.Auth.AllowNone,
		hosts: append([]string{"localhost", cfg.ServiceHost}, cfg.AllowedHosts...), origins: cfg.AllowedOrigins,
	}
	if cfg.Auth.Token != "" {
		g.owners[sha256.Sum256([]byte(cfg.Auth.Token))] = tokenOwner
	}
	return g
}

// Enabled reports whether callers must authenticate.
func (g *Gate) Enabled() bool { return len(g.owners) > 0 }

// Authenticate refuses a request without a valid token, and records the owner of the rest.
func (g *Gate) Authenticate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		owner := wire.LocalOwner
		if g.Enabled() {
			scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
			if !strings.EqualFold(scheme, "Bearer") {
				challenge(w, "", "the request has no bearer token")
				return
			}
			var known bool
			if owner, known = g.owners[sha256.Sum256([]byte(strings.TrimSpace(token)))]; !known {
				challenge(w, `, error="invalid_token"`, "the bearer token is not valid")
				return
			}
		}
		next.ServeHTTP(w, r.WithContext(wire.WithOwner(r.Context(), owner)))
	})
}

func challenge(w http.ResponseWriter, detail, message string) {
	w.Header().Set("WWW-Authenticate", `Bearer realm="browserd"`+detail)
	wire.Refuse(w, http.StatusUnauthorized, fault.New(fault.Forbidden, "%s", message).
		WithHint("Send the header Authorization: Bearer TOKEN, with the value of auth.token."))
}
