package supervisor

import (
	"bufio"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"
	"go.uber.org/zap"

	"browserd/internal/text"
)

const (
	exitTimeout    = 2 * time.Second
	maxOutputChars = 2000
)

// driver is the Node process between playwright-go and the browser.
// playwright-go tells nothing of its death, so node/children.js reports process ids
// on standard error, and the end of that stream is the end of the driver.
type driver struct {
	log    *zap.Logger
	onExit func()
	// exited is closed when the driver has died and its children have been killed.
	exited  chan struct{}
	started bool
	// compiled is closed when the driver has saved its compiled code, or has none to save.
	compiled chan struct{}

	mu      sync.Mutex
	killed  bool
	process *os.Process
	output  string
}

func newDriver(log *zap.Logger, onExit func()) *driver {
	return &driver{log: log, onExit: onExit, exited: make(chan struct{}), compiled: make(chan struct{})}
}

func (d *driver) start(dir, node string, settings scriptSettings) (*playwright.Playwright, error) {
	interpreter, err := writeScripts(dir, node, settings)
	if err != nil {
		return nil, err
	}
	reports, stderr, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	d.started = true
	go d.follow(reports)

	var client *playwright.Playwright
	err = withInterpreter(interpreter, func() (err error) {
		client, err = playwright.Run(&playwright.RunOptions{
			DriverDirectory: dir, Stdout: stderr, Stderr: stderr,
			Logger: slog.New(slog.NewTextHandler(debugWriter{d.log}, nil)),
		})
		return err
	})
	_ = stderr.Close()
	if err != nil {
		d.kill()
		d.wait()
		d.mu.Lock()
		defer d.mu.Unlock()
		return nil, fmt.Errorf("the driver ended: %s: %w", text.Line(d.output), err)
	}
	return client, nil
}

// follow reads the driver's standard error to its end, then kills the
// processes that the driver started and did not see end.
func (d *driver) follow(reports *os.File) {
	children := map[int]bool{}
	lines := bufio.NewReader(reports)
	for {
		line, _, err := lines.ReadLine()
		if err != nil {
			break
		}
		var event string
		var pid int
		if _, err := fmt.Sscanf(string(line), "browserd-launcher %s %d", &event, &pid); err != nil || pid <= 1 {
			d.keepOutput(string(line))
			continue
		}
		switch event {
		case "driver":
			d.adopt(pid)
		case "compiled":
			close(d.compiled)
		case "spawned":
			children[pid] = true
		case "exited":
			delete(children, pid)
		}
	}
	d.onExit()
	for pid := range children {
		killTree(pid)
	}
	_ = reports.Close()
	close(d.exited)
}

func (d *driver) keepOutput(line string) {
	d.log.Debug("driver output", zap.String("line", line))
	d.mu.Lock()
	defer d.mu.Unlock()
	d.output = text.Clip(d.output+line+"\n", maxOutputChars)
}

func (d *driver) adopt(pid int) {
	process, err := os.FindProcess(pid)
	if err != nil {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.process = process
	if d.killed {
		_ = process.Kill()
	}
}

// kill ends the driver now, or as soon as it has told its id. Playwright.Stop
// is no substitute: it can hang, and it races with the driver's own death.
func (d *driver) kill() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.killed = true
	if d.process != nil && !isClosed(d.exited) {
		_ = d.process.Kill()
	}
}

// wait follows kill.
func (d *driver) wait() {
	if !d.started {
		return
	}
	select {
	case <-d.exited:
	case <-time.After(exitTimeout):
		d.log.Warn("the driver was killed but has not ended")
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.process != nil {
		_ = d.process.Release()
		d.process = nil
	}
}

// debugWriter takes playwright-go's own log.
type debugWriter struct{ log *zap.Logger }

func (w debugWriter) Write(line []byte) (int, error) {
	w.log.Debug("playwright-go", zap.String("line", strings.TrimSpace(string(line))))
	return len(line), nil
}
