package egress

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/net/dns/dnsmessage"
)

// loopbackResolver answers every name with 127.0.0.9, through a pipe, and notes that it was asked.
func loopbackResolver(asked *atomic.Bool) *net.Resolver {
	return &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		asked.Store(true)
		client, server := net.Pipe()
		go func() {
			defer func() { _ = server.Close() }()
			var size uint16
			var m dnsmessage.Message
			_ = binary.Read(server, binary.BigEndian, &size)
			if query, _ := io.ReadAll(io.LimitReader(server, int64(size))); m.Unpack(query) != nil {
				return
			}
			m.Response, m.Authoritative, m.Additionals = true, true, nil
			if q := m.Questions[0]; q.Type == dnsmessage.TypeA {
				header := dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class}
				m.Answers = []dnsmessage.Resource{{Header: header, Body: &dnsmessage.AResource{A: [4]byte{127, 0, 0, 9}}}}
			}
			answer, _ := m.Pack()
			_, _ = server.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(answer))), answer...))
		}()
		return client, nil
	}}
}

// Only plans are made here. Nothing is dialled.
func TestWhenANameBehindAProxyIsLookedUp(t *testing.T) {
	proxy, err := ParseProxy("http://127.0.0.1:1", "", "", "")
	if err != nil {
		t.Fatal(err)
	}
	own := &Policy{}
	defer own.Protect(8080)()
	for i, c := range []struct {
		policy   *Policy
		port     int
		lookedUp bool
		refusal  string
	}{
		{own, 80, false, "<nil>"},
		{own, 8080, true, "own ports"},
		{&Policy{DenyPrivate: true}, 80, true, "allow_private"},
		{&Policy{Deny: rules(t, "127.0.0.0/24")}, 80, true, "deny_hosts"},
		{&Policy{Deny: rules(t, "127.0.*")}, 80, true, "deny_hosts"},
		{&Policy{Allow: rules(t, "other.test")}, 80, false, "allow_hosts"},
		{&Policy{Allow: rules(t, "127.0.0.9:443")}, 80, false, "allow_hosts"},
		{&Policy{Allow: rules(t, "127.0.1.0/24")}, 80, true, "allow_hosts"},
		{&Policy{Allow: rules(t, "127.0.0.0/24")}, 80, true, "<nil>"},
	} {
		var asked atomic.Bool
		c.policy.Resolver = loopbackResolver(&asked)
		_, err := Route{Policy: c.policy, Shared: proxy}.plan(t.Context(), "name.test", c.port)
		if asked.Load() != c.lookedUp || !strings.Contains(fmt.Sprint(err), c.refusal) {
			t.Errorf("case %d: looked up %v, with %v; want %v, with %s", i, asked.Load(), err, c.lookedUp, c.refusal)
		}
	}
}
