package supervisor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/mxschmitt/playwright-go"
	"go.uber.org/zap"

	"browserd/config"
)

// The release of playwright-core that playwright-go speaks to, and npm's hash of it.
const (
	driverVersion   = "1.64.1"
	driverIntegrity = "sha512-BC4s8y6SEVA6Q1rSxZTto8hI1KUI3xXlHGZgvGqP4IqPdI/a6FX9H29IDNz7vKo9l21b6LfYosScPL6M3xxyDQ=="
)

const installTimeout = 10 * time.Minute

// installation is the driver in the user's cache folder.
type installation struct {
	// dir holds package/, and a Node.js if the machine has none.
	dir  string
	node string
}

// DriverVersion is the version of Playwright that drives the browser.
const DriverVersion = driverVersion

// Install fetches the driver if it is missing, and a browser if none is found,
// then proves them with a trial launch, which also makes the next one faster.
// It is safe to run in several processes at once. Like New, it removes the
// BROWSERD_ variables from this process's environment.
func Install(ctx context.Context, cfg config.Config, progress io.Writer) error {
	withholdSecrets(cfg)
	// Whoever installs may not be who serves, so state_dir is left alone.
	scratch, err := os.MkdirTemp("", "browserd")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	cfg.StateDir = scratch

	trial, err := newLauncher(cfg, zap.NewNop(), progress).launch(ctx)
	if err != nil {
		return explain(err)
	}
	defer trial.end()
	defer context.AfterFunc(ctx, trial.driver.kill)()
	if _, err := trial.browser.NewPage(); err != nil {
		return explain(err)
	}
	select {
	case <-trial.driver.compiled:
	case <-trial.gone:
	}
	say(progress, "Ready: %s %s, with the Playwright driver %s", cfg.BrowserType, trial.browser.Version(), driverVersion)
	return nil
}

func say(progress io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintf(progress, format+"\n", args...)
}

func ensureDriver(ctx context.Context, progress io.Writer) (installation, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return installation{}, noDriver(err)
	}
	installed := installation{dir: filepath.Join(cache, "browserd", "driver-"+driverVersion)}
	if !installed.complete() {
		if err := installed.install(ctx, progress); err != nil {
			return installation{}, noDriver(err)
		}
	}
	return installed, nil
}

func (i *installation) cli() string { return filepath.Join(i.dir, "package", "cli.js") }

// complete also finds Node.js.
func (i *installation) complete() bool {
	candidates := []string{filepath.Join(i.dir, nodeName), "node"}
	if chosenNode != "" {
		candidates = []string{chosenNode}
	}
	for _, candidate := range candidates {
		if i.node, _ = findProgram(candidate); i.node != "" {
			break
		}
	}
	return i.node != "" && exists(i.cli())
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// install prepares each part in a staging folder and renames it into place, so
// that neither another process nor a later run ever sees half of one.
func (i *installation) install(ctx context.Context, progress io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	if err := os.MkdirAll(i.dir, 0o755); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(i.dir, "lock"))
	if _, err := lock.TryLockContext(ctx, lockInterval); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()
	if i.complete() {
		return nil
	}
	staging := filepath.Join(i.dir, "staging")
	if err := errors.Join(os.RemoveAll(staging), os.Mkdir(staging, 0o755)); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()

	if i.node == "" {
		if err := i.installNode(ctx, filepath.Join(staging, "runtime"), progress); err != nil {
			return err
		}
	}
	if exists(i.cli()) {
		return nil
	}
	say(progress, "Installing the Playwright driver %s into %s", driverVersion, i.dir)
	if err := fetchPackage(ctx, staging); err != nil {
		return err
	}
	// With the package in place, playwright-go only checks that it runs, and patches it.
	if err := playwrightInstall(ctx, i.node, staging); err != nil {
		return fmt.Errorf("it does not run with %s, which must be Node.js 20 or later: %w", i.node, err)
	}
	target := filepath.Join(i.dir, "package")
	return errors.Join(os.RemoveAll(target), os.Rename(filepath.Join(staging, "package"), target))
}

func (i *installation) installNode(ctx context.Context, staging string, progress io.Writer) error {
	if chosenNode != "" {
		return fmt.Errorf("%s names %q, which is not an executable", nodeVariable, chosenNode)
	}
	say(progress, "Node.js is not on PATH; downloading it into %s", i.dir)
	if err := playwrightInstall(ctx, "", staging); err != nil {
		return fmt.Errorf("no Node.js is on PATH: %w", err)
	}
	i.node = filepath.Join(i.dir, nodeName)
	return os.Rename(filepath.Join(staging, nodeName), i.node)
}

// playwrightInstall stops waiting when ctx ends; the library cannot be interrupted.
func playwrightInstall(ctx context.Context, node, dir string) error {
	done := make(chan error, 1)
	go func() {
		done <- withInterpreter(node, func() error {
			library, err := playwright.NewDriver(&playwright.RunOptions{DriverDirectory: dir, Logger: slog.New(slog.DiscardHandler)})
			if err != nil {
				return err
			}
			return library.DownloadDriver()
		})
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// downloadBrowser asks Playwright for its own build, which it fetches only if it is missing.
func (i *installation) downloadBrowser(ctx context.Context, cfg config.Config, progress io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	say(progress, "No %s is installed on this machine; asking Playwright for its build", cfg.BrowserType)
	// Without --no-remove, Playwright deletes builds that it takes to be unused.
	args := []string{i.cli(), "install", "--no-remove", cfg.BrowserType}
	if cfg.BrowserType == "chromium" && cfg.Headless && cfg.BrowserChannel == "" {
		args = append(args, "--only-shell")
	}
	command := exec.CommandContext(ctx, i.node, args...)
	command.Env = childEnvironment()
	command.Stdout, command.Stderr, command.WaitDelay = progress, progress, exitTimeout
	if err := command.Run(); err != nil {
		return noBrowser(cfg, err)
	}
	return nil
}
