package auth

import (
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"

	"browserd/config"
)

func TestStaleKeysAreReplacedUnlessTheIssuerIsDown(t *testing.T) {
	issuer, err := mockoidc.Run()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = issuer.Shutdown() }()
	server := newResourceServer(config.Config{Auth: config.Auth{OAuth: config.OAuth{Issuer: issuer.Issuer(), Audience: "us"}}})
	claims := jwt.MapClaims{"iss": issuer.Issuer(), "sub": "carol", "aud": "us", "exp": time.Now().Add(time.Hour).Unix()}
	expect := func(token string, taken bool) {
		t.Helper()
		if _, err := server.subject(t.Context(), token); (err == nil) != taken {
			t.Errorf("got %v, want taken to be %v", err, taken)
		}
		server.known.Store(&issuerKeys{verifier: server.known.Load().verifier})
	}
	withdrawn, _ := issuer.Keypair.SignJWT(claims)
	expect(withdrawn, true)
	if issuer.Keypair, err = mockoidc.RandomKeypair(2048); err != nil {
		t.Fatal(err)
	}
	current, _ := issuer.Keypair.SignJWT(claims)
	expect(withdrawn, false)
	expect(current, true)
	_ = issuer.Shutdown()
	expect(current, true)
}
