package browsermgr

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"browserd/browsermgr/supervisor"
	"browserd/config"
)

// Options are the settings of a context, as callers give them.
type Options struct {
	_ struct{} `keys:"any-case"`

	UserAgent         string            `json:"user_agent,omitempty"`
	Viewport          *Size             `json:"viewport,omitempty"`
	Screen            *Size             `json:"screen,omitempty"`
	DeviceScaleFactor *float64          `json:"device_scale_factor,omitempty" min:"0.1" max:"10"`
	IsMobile          *bool             `json:"is_mobile,omitempty"`
	HasTouch          *bool             `json:"has_touch,omitempty"`
	Locale            *string           `json:"locale,omitempty"`
	TimezoneID        *string           `json:"timezone_id,omitempty"`
	Geolocation       *Geolocation      `json:"geolocation,omitempty"`
	Permissions       []string          `json:"permissions,omitempty"`
	ColorScheme       *string           `json:"color_scheme,omitempty" enum:"light,dark,no-preference"`
	ReducedMotion     *string           `json:"reduced_motion,omitempty" enum:"reduce,no-preference"`
	ForcedColors      *string           `json:"forced_colors,omitempty" enum:"active,none"`
	Offline           *bool             `json:"offline,omitempty"`
	JavaScriptEnabled *bool             `json:"java_script_enabled,omitempty"`
	BypassCSP         *bool             `json:"bypass_csp,omitempty"`
	ServiceWorkers    *string           `json:"service_workers,omitempty" enum:"allow,block"`
	AcceptDownloads   *bool             `json:"accept_downloads,omitempty"`
	BaseURL           string            `json:"base_url,omitempty"`
	ExtraHTTPHeaders  map[string]string `json:"extra_http_headers,omitempty"`
	HTTPCredentials   *Credentials      `json:"http_credentials,omitempty"`
	IgnoreHTTPSErrors *bool             `json:"ignore_https_errors,omitempty"`
	Proxy             *Proxy            `json:"proxy,omitempty"`
	// StorageState is an object in Playwright's format by the time that it gets here.
	StorageState json.RawMessage `json:"storage_state,omitempty" doc:"Playwright's storage state, or the path of a file that holds it."`
}

// Size is a width and a height in CSS pixels.
type Size struct {
	Width  int `json:"width" required:"true" min:"1" max:"16384"`
	Height int `json:"height" required:"true" min:"1" max:"16384"`
}

// Geolocation is a place on Earth.
type Geolocation struct {
	Latitude  float64  `json:"latitude" required:"true" min:"-90" max:"90"`
	Longitude float64  `json:"longitude" required:"true" min:"-180" max:"180"`
	Accuracy  *float64 `json:"accuracy,omitempty" min:"0"`
}

// Credentials answer HTTP authentication.
type Credentials struct {
	Username string  `json:"username" required:"true"`
	Password string  `json:"password" required:"true"`
	Origin   *string `json:"origin,omitempty"`
	Send     *string `json:"send,omitempty" enum:"unauthorized,always"`
}

// Proxy is a proxy server for one context.
type Proxy struct {
	Server   string  `json:"server" required:"true"`
	Bypass   *string `json:"bypass,omitempty"`
	Username *string `json:"username,omitempty"`
	Password *string `json:"password,omitempty"`
}

// ScriptsEnabled reports whether pages run their own scripts.
func (o Options) ScriptsEnabled() bool { return o.JavaScriptEnabled == nil || *o.JavaScriptEnabled }

// withDefaults fills in what the service's settings and the browser decide.
func (o Options) withDefaults(cfg config.Config, browser *supervisor.Browser) Options {
	o.UserAgent = cmp.Or(o.UserAgent, cfg.UserAgent, browser.UserAgent)
	o.Viewport = cmp.Or(o.Viewport, &Size{Width: cfg.Viewport.Width, Height: cfg.Viewport.Height})
	return o
}

func (o Options) playwright() playwright.BrowserNewContextOptions {
	converted := playwright.BrowserNewContextOptions{
		Viewport: (*playwright.Size)(o.Viewport), Screen: (*playwright.Size)(o.Screen),
		DeviceScaleFactor: o.DeviceScaleFactor, IsMobile: o.IsMobile, HasTouch: o.HasTouch,
		Locale: o.Locale, TimezoneId: o.TimezoneID, Permissions: o.Permissions,
		ColorScheme:    (*playwright.ColorScheme)(o.ColorScheme),
		ReducedMotion:  (*playwright.ReducedMotion)(o.ReducedMotion),
		ForcedColors:   (*playwright.ForcedColors)(o.ForcedColors),
		ServiceWorkers: (*playwright.ServiceWorkerPolicy)(o.ServiceWorkers),
		Offline:        o.Offline, JavaScriptEnabled: o.JavaScriptEnabled, BypassCSP: o.BypassCSP,
		AcceptDownloads: o.AcceptDownloads, ExtraHttpHeaders: o.ExtraHTTPHeaders, IgnoreHttpsErrors: o.IgnoreHTTPSErrors,
	}
	if o.UserAgent != "" {
		converted.UserAgent = &o.UserAgent
	}
	if place := o.Geolocation; place != nil {
		converted.Geolocation = &playwright.Geolocation{Latitude: place.Latitude, Longitude: place.Longitude, Accuracy: place.Accuracy}
	}
	if login := o.HTTPCredentials; login != nil {
		converted.HttpCredentials = &playwright.HttpCredentials{
			Username: login.Username, Password: login.Password, Origin: login.Origin, Send: (*playwright.HttpCredentialsSend)(login.Send),
		}
	}
	return converted
}

// withoutCredentials returns the proxy, which may be nil, as it may be shown or stored, and whether that left anything out.
func (p *Proxy) withoutCredentials() (public *Proxy, had bool) {
	if p == nil {
		return nil, false
	}
	server := p.Server
	if at := strings.LastIndexByte(server, '@'); at >= 0 {
		scheme, _, found := strings.Cut(server[:at], "://")
		if server = server[at+1:]; found {
			server = scheme + "://" + server
		}
	}
	return &Proxy{Server: server, Bypass: p.Bypass}, p.Username != nil || p.Password != nil || server != p.Server
}

// PublicProxy returns the address of the context's own proxy without credentials, or "".
func (o Options) PublicProxy() string {
	if public, _ := o.Proxy.withoutCredentials(); public != nil {
		return public.Server
	}
	return ""
}
