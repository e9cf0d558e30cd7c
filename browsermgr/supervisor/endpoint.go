package supervisor

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/mxschmitt/playwright-go"

	"browserd/browsermgr/cdp"
	"browserd/config"
)

const (
	// attachWait is how long calls wait for a browser that is not there before they are told so.
	attachWait     = 5 * time.Second
	attachInterval = 200 * time.Millisecond
	// attachTimeout bounds one attempt, for which a Playwright server may have to launch a browser.
	attachTimeout = 20 * time.Second
)

// anyAddress matches up to the end of a word, since a path or a query may hold a token.
var anyAddress = regexp.MustCompile(`(?i)\b(?:https?|wss?)://\S+`)

// publicEndpoint returns browser_endpoint as it may be shown: without credentials, path or query.
func publicEndpoint(endpoint string) string {
	parsed, err := url.Parse(endpoint)
	if err != nil || parsed.Host == "" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

// attach keeps trying to connect to the browser at browser_endpoint. Closing that
// connection ends the contexts that were made over it, and leaves the browser running.
func attach[T any](ctx context.Context, cfg config.Config, connect func() (T, error)) (T, error) {
	for began := time.Now(); ; pause(ctx, attachInterval) {
		connection, err := connect()
		if err == nil {
			return connection, nil
		}
		if ctx.Err() != nil || time.Since(began) > attachWait {
			// The cause is not kept, since it spells the whole address.
			if request, ok := errors.AsType[*url.Error](err); ok {
				err = request.Err
			}
			return connection, unavailable(nil, "Start that browser, or correct browser_endpoint. The service keeps trying, and needs no restart.",
				"the browser at browser_endpoint %s cannot be reached (%s)",
				publicEndpoint(cfg.BrowserEndpoint), anyAddress.ReplaceAllStringFunc(reason(err), publicEndpoint))
		}
	}
}

func connectToServer(engine playwright.BrowserType, cfg config.Config) (playwright.Browser, error) {
	return engine.Connect(cfg.BrowserEndpoint, playwright.BrowserTypeConnectOptions{
		SlowMo: new(float64(cfg.SlowMo)), Timeout: new(float64(attachTimeout.Milliseconds())),
	})
}

// dialDevTools connects to a browser's WebSocket, or to the one that its HTTP address names.
func dialDevTools(ctx context.Context, endpoint string) (*cdp.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, attachTimeout)
	defer cancel()
	client, err := endpointClient()
	if err != nil {
		return nil, err
	}
	defer client.CloseIdleConnections()
	if endpoint = strings.TrimPrefix(endpoint, "cdp+"); !strings.HasPrefix(endpoint, "ws") {
		if endpoint, err = socketAddress(ctx, client, endpoint); err != nil {
			return nil, err
		}
	}
	socket, _, err := websocket.Dial(ctx, endpoint, &websocket.DialOptions{HTTPClient: client}) //nolint:bodyclose // Dial closes it.
	if err != nil {
		return nil, err
	}
	return cdp.NewConn(cdp.NewSocket(socket)), nil
}

// endpointClient trusts the certificates of NODE_EXTRA_CA_CERTS too, as the driver does for a Playwright server.
func endpointClient() (*http.Client, error) {
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	if extra, err := os.ReadFile(os.Getenv("NODE_EXTRA_CA_CERTS")); err == nil {
		roots.AppendCertsFromPEM(extra)
	}
	return &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}, nil
}

func socketAddress(ctx context.Context, client *http.Client, endpoint string) (string, error) {
	address, err := url.JoinPath(endpoint, "json/version/")
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	var version struct{ WebSocketDebuggerURL string }
	if json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&version) != nil || version.WebSocketDebuggerURL == "" {
		return "", fmt.Errorf("its answer, with status %d, is not that of a DevTools server", response.StatusCode)
	}
	return version.WebSocketDebuggerURL, nil
}
