package supervisor

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"
	"go.uber.org/zap"

	"browserd/config"
)

const (
	launchTimeout = 30 * time.Second
	// closeTimeout is how long a browser may take to leave before it is killed.
	closeTimeout = 1500 * time.Millisecond
	// downloadInterval keeps a failing service from hammering the download site.
	downloadInterval = 10 * time.Minute
)

var chromeVersion = regexp.MustCompile(`(?:Headless)?Chrome/(\d+)[.\d]*`)

// launcher makes launches, one at a time, and remembers what they taught it.
type launcher struct {
	cfg          config.Config
	log          *zap.Logger
	progress     io.Writer
	sandbox      bool
	lastDownload time.Time
}

func newLauncher(cfg config.Config, log *zap.Logger, progress io.Writer) *launcher {
	// Chromium refuses to start its sandbox as root.
	return &launcher{cfg: cfg, log: log, progress: progress, sandbox: cfg.BrowserType == "chromium" && cfg.BrowserEndpoint == "" && os.Geteuid() != 0}
}

// launch is one driver, its browser and their folder.
type launch struct {
	log      *zap.Logger
	folder   *runFolder
	driver   *driver
	browser  *Browser
	gone     chan struct{}
	markGone func()
}

// launch leaves nothing behind when it fails.
func (l *launcher) launch(ctx context.Context) (*launch, error) {
	began := time.Now()
	installed, err := ensureDriver(ctx, l.progress)
	if err != nil {
		return nil, err
	}
	executable, err := findBrowser(l.cfg)
	if err != nil {
		return nil, err
	}
	running, err := l.start(ctx, installed, executable)
	if err != nil && l.sandbox && sandboxRefused.MatchString(err.Error()) {
		l.log.Warn("this system forbids Chromium's sandbox, so pages run without it; allow unprivileged user namespaces to have it",
			zap.String("reason", reason(err)))
		l.sandbox = false
		running, err = l.start(ctx, installed, executable)
	}
	if err != nil && executable == "" && strings.Contains(err.Error(), "Executable doesn't exist") {
		if time.Since(l.lastDownload) < downloadInterval {
			return nil, noBrowser(l.cfg, err)
		}
		err = installed.downloadBrowser(ctx, l.cfg, l.progress)
		if ctx.Err() == nil {
			l.lastDownload = time.Now()
		}
		if err != nil {
			return nil, err
		}
		return l.launch(ctx)
	}
	if err != nil {
		return nil, err
	}
	l.log.Info("browser ready", zap.String("browser", l.cfg.BrowserType), zap.String("version", running.browser.Version()),
		zap.String("path", cmp.Or(executable, publicEndpoint(l.cfg.BrowserEndpoint))), zap.Bool("sandbox", l.sandbox), zap.Int64("ms", time.Since(began).Milliseconds()))
	return running, nil
}

func (l *launcher) start(ctx context.Context, installed installation, executable string) (*launch, error) {
	folder, err := newRunFolder(ctx, l.cfg.StateDir)
	if err != nil {
		return nil, unavailable(err, "Set state_dir to a folder that this user can write to.", "state_dir cannot be used: %v", err)
	}
	running := &launch{log: l.log, folder: folder, gone: make(chan struct{})}
	running.markGone = sync.OnceFunc(func() { close(running.gone) })
	running.driver = newDriver(l.log, running.markGone)

	// No Playwright call takes a context, but all of them fail once the driver is dead.
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	disarm := context.AfterFunc(ctx, running.driver.kill)
	err = l.connect(ctx, running, installed, executable)
	if !disarm() {
		err = fmt.Errorf("no answer within %s: %w", launchTimeout, ctx.Err())
	}
	if err != nil {
		running.end()
		return nil, err
	}
	return running, nil
}

func (l *launcher) options(executable, temp string) playwright.BrowserTypeLaunchOptions {
	options := playwright.BrowserTypeLaunchOptions{
		Headless: &l.cfg.Headless, SlowMo: new(float64(l.cfg.SlowMo)), Args: browserArgs(l.cfg), ChromiumSandbox: new(l.sandbox),
		// The service decides when the browser ends, after it has saved state.
		HandleSIGINT: new(false), HandleSIGTERM: new(false), HandleSIGHUP: new(false),
	}
	if executable != "" {
		options.ExecutablePath = &executable
	}
	if l.cfg.BrowserChannel != "" {
		options.Channel = &l.cfg.BrowserChannel
	}
	if l.cfg.BrowserType == "firefox" {
		options.FirefoxUserPrefs, options.Env = firefoxPrefs(l.cfg), firefoxEnvironment(temp)
		if executable != "" {
			options.Channel = cmp.Or(options.Channel, new(stockFirefox))
		}
	}
	return options
}

func (l *launcher) connect(ctx context.Context, running *launch, installed installation, executable string) error {
	options, attaching := l.options(executable, running.folder.temp()), l.cfg.BrowserEndpoint != ""
	settings := scriptSettings{Version: driverVersion, Driver: installed.dir, Temp: running.folder.temp(), Executable: executable, connects: attaching}
	if l.cfg.BrowserType == "chromium" {
		settings.Recipe = recipe(options)
	}
	client, err := running.driver.start(running.folder.path, installed.node, settings)
	if err != nil {
		return err
	}
	engines := map[string]playwright.BrowserType{"chromium": client.Chromium, "firefox": client.Firefox, "webkit": client.WebKit}
	var launched playwright.Browser
	if attaching {
		launched, err = l.attach(ctx, engines[l.cfg.BrowserType])
	} else {
		launched, err = engines[l.cfg.BrowserType].Launch(options)
	}
	if err != nil {
		return err
	}
	launched.OnDisconnected(func(playwright.Browser) { running.markGone() })
	if !launched.IsConnected() {
		running.markGone()
	}
	running.browser = &Browser{
		Browser: launched, Chromium: l.cfg.BrowserType == "chromium",
		BiDi: l.cfg.BrowserType == "firefox" && options.Channel != nil, Served: attaching && !l.cfg.EndpointIsCDP(),
		Devices: client.Devices, TempDir: running.folder.temp(), Gone: running.gone,
	}
	if running.browser.Chromium {
		running.browser.UserAgent, err = ordinaryUserAgent(launched)
	}
	return err
}

// ordinaryUserAgent drops the headless mark and, as Chrome does, the minor versions.
func ordinaryUserAgent(browser playwright.Browser) (string, error) {
	session, err := browser.NewBrowserCDPSession()
	if err != nil {
		return "", err
	}
	reply, err := session.Send("Browser.getVersion", nil)
	if err != nil {
		return "", err
	}
	fields, _ := reply.(map[string]any)
	agent, _ := fields["userAgent"].(string)
	return chromeVersion.ReplaceAllString(agent, "Chrome/$1.0.0.0"), session.Detach()
}

// end returns once the processes and the folder are gone.
func (l *launch) end() {
	alive := l.browser != nil && !isClosed(l.gone)
	l.markGone()
	if alive {
		// A browser that leaves by itself reaps its children, which a container
		// without an init process would keep as zombies.
		force := time.AfterFunc(closeTimeout, l.driver.kill)
		if err := l.browser.Close(); err != nil {
			l.log.Debug("the browser did not close by itself", zap.Error(err))
		}
		force.Stop()
	}
	l.driver.kill()
	l.driver.wait()
	if err := l.folder.remove(); err != nil {
		l.log.Warn("temporary files are left until the next launch", zap.Error(err))
	}
}
