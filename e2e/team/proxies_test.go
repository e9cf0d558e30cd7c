package team_test

import (
	"bufio"
	"crypto/tls"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"
)

const proxyUser, proxyPassword = "gate7user", "gate7pass"

var proxyBasic = base64.StdEncoding.EncodeToString([]byte(proxyUser + ":" + proxyPassword))

func listen(t *testing.T) net.Listener {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// startProxy runs a proxy that wants the login above, notes each host that it is asked for, and takes every host for loopback.
func startProxy(t *testing.T, scheme string, secure *tls.Config) (address string, asked *journal) {
	listener, asked := listen(t), &journal{}
	if scheme == "https" {
		listener = tls.NewListener(listener, secure)
	}
	greet := map[string]func(net.Conn, *bufio.Reader) (string, *http.Request){"http": greetHTTP, "https": greetHTTP, "socks4": greetSOCKS4, "socks5": greetSOCKS5}[scheme]
	serve := func(client net.Conn) {
		defer func() { _ = client.Close() }()
		from := bufio.NewReader(client)
		target, request := greet(client, from)
		host, port, err := net.SplitHostPort(target)
		if err != nil {
			return
		}
		asked.note(host)
		server, err := new(net.Dialer).DialContext(t.Context(), "tcp", "127.0.0.1:"+port)
		if err != nil {
			return
		}
		defer func() { _ = server.Close() }()
		if request != nil {
			request.Close = true
			request.Header.Del("Proxy-Authorization")
			_ = request.Write(server)
		}
		go func() { _, _ = io.Copy(server, from) }()
		_, _ = io.Copy(client, server)
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go serve(client)
		}
	}()
	return scheme + "://" + listener.Addr().String(), asked
}

func greetHTTP(client net.Conn, from *bufio.Reader) (string, *http.Request) {
	request, err := http.ReadRequest(from)
	switch {
	case err != nil:
	case request.Header.Get("Proxy-Authorization") != "Basic "+proxyBasic:
		fmt.Fprint(client, "HTTP/1.1 407 Who?\r\nProxy-Authenticate: Basic\r\nContent-Length: 0\r\n\r\n")
	case request.Method == http.MethodConnect:
		fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
		return request.Host, nil
	default:
		return request.URL.Host, request
	}
	return "", nil
}

func take(from io.Reader, count byte) []byte {
	part := make([]byte, count)
	_, _ = io.ReadFull(from, part)
	return part
}

func withPort(host string, port []byte) string {
	return net.JoinHostPort(host, strconv.Itoa(int(binary.BigEndian.Uint16(port))))
}

func greetSOCKS4(client net.Conn, from *bufio.Reader) (string, *http.Request) {
	head := take(from, 8)
	if user, _ := from.ReadString(0); user != proxyUser+"\x00" {
		return "", nil
	}
	host := net.IP(head[4:]).String()
	if head[4] == 0 {
		host, _ = from.ReadString(0)
	}
	_, _ = client.Write([]byte{0, 90, 0, 0, 0, 0, 0, 0})
	return withPort(strings.TrimSuffix(host, "\x00"), head[2:4]), nil
}

func greetSOCKS5(client net.Conn, from *bufio.Reader) (string, *http.Request) {
	field := func(skip byte) string { return string(take(from, take(from, skip+1)[skip])) }
	field(1)
	_, _ = client.Write([]byte{5, 2})
	if field(1) != proxyUser || field(0) != proxyPassword {
		_, _ = client.Write([]byte{1, 1})
		return "", nil
	}
	_, _ = client.Write([]byte{1, 0})
	var host string
	if take(from, 4)[3] == 3 {
		host = field(0)
	} else {
		host = net.IP(take(from, 4)).String()
	}
	target := withPort(host, take(from, 2))
	_, _ = client.Write([]byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0})
	return target, nil
}
