package supervisor

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"browserd/config"
)

// findBrowser returns the executable to launch, or "" for Playwright's own build or where none is launched.
func findBrowser(cfg config.Config) (string, error) {
	if cfg.BrowserEndpoint != "" {
		return "", nil
	}
	if cfg.BrowserPath != "" {
		path, err := findProgram(cfg.BrowserPath)
		if err != nil {
			return "", unavailable(err, "browser_path takes the path of a browser's executable, or its name on PATH.",
				"browser_path %q is not an executable; correct it, or remove it and run `browserd install`", cfg.BrowserPath)
		}
		return path, nil
	}
	var candidates []string
	switch channel := cfg.BrowserChannel; {
	case channel == "chromium":
		candidates = []string{"chromium", "chromium-browser"}
	case channel == "" && cfg.BrowserType == "chromium":
		candidates = chromiumCandidates(cfg.Headless)
	case channel == "" && cfg.BrowserType == "firefox", channel == stockFirefox:
		candidates = firefoxCandidates()
	case cfg.BrowserType == "chromium":
		return findChannel(channel)
	}
	return firstProgram(candidates), nil
}

// channels holds where each branded browser is installed: its folder on Linux, its
// application on macOS, and its folder on Windows.
var channels = map[string]struct{ linux, darwin, windows string }{
	"chrome":        {"google/chrome", "Google Chrome", `Google\Chrome`},
	"chrome-beta":   {"google/chrome-beta", "Google Chrome Beta", `Google\Chrome Beta`},
	"chrome-dev":    {"google/chrome-unstable", "Google Chrome Dev", `Google\Chrome Dev`},
	"chrome-canary": {"google/chrome-canary", "Google Chrome Canary", `Google\Chrome SxS`},
	"msedge":        {"microsoft/msedge", "Microsoft Edge", `Microsoft\Edge`},
	"msedge-beta":   {"microsoft/msedge-beta", "Microsoft Edge Beta", `Microsoft\Edge Beta`},
	"msedge-dev":    {"microsoft/msedge-dev", "Microsoft Edge Dev", `Microsoft\Edge Dev`},
	"msedge-canary": {"microsoft/msedge-canary", "Microsoft Edge Canary", `Microsoft\Edge SxS`},
}

func findChannel(channel string) (string, error) {
	program, _, _ := strings.Cut(channel, "-")
	at := channels[channel]
	candidates := []string{filepath.Join("/opt", at.linux, program)}
	switch runtime.GOOS {
	case "darwin":
		candidates = macApplication(at.darwin)
	case "windows":
		candidates = windowsProgram(filepath.Join(at.windows, "Application", program+".exe"))
	}
	if path := firstProgram(candidates); path != "" {
		return path, nil
	}
	return "", noChannel(channel, nil)
}

func macApplication(name string) (paths []string) {
	for _, root := range []string{"/", os.Getenv("HOME")} {
		paths = append(paths, filepath.Join(root, "Applications", name+".app", "Contents", "MacOS", name))
	}
	return paths
}

// windowsProgram also tries the usual folders by name, since some hosts start the service with few variables.
func windowsProgram(path string) (paths []string) {
	drive := cmp.Or(os.Getenv("SystemDrive"), "C:")
	for _, root := range []string{
		os.Getenv("LocalAppData"), os.Getenv("ProgramFiles"), os.Getenv("ProgramFiles(x86)"),
		drive + `\Program Files`, drive + `\Program Files (x86)`,
	} {
		if root != "" {
			paths = append(paths, filepath.Join(root, path))
		}
	}
	return paths
}

// playwrightBuild returns the Chromium that Playwright has downloaded, or "". The driver names
// only the full browser; the headless shell of the same revision is in a folder beside it.
func playwrightBuild(cfg config.Config, full string) string {
	if !cfg.Headless || cfg.BrowserChannel != "" {
		return firstProgram([]string{full})
	}
	for folder := full; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if revision, found := strings.CutPrefix(filepath.Base(folder), "chromium-"); found {
			shell := filepath.Join(filepath.Dir(folder), "chromium_headless_shell-"+revision)
			programs, _ := fs.Glob(os.DirFS(shell), "*/*headless?shell*")
			for i, program := range programs {
				programs[i] = filepath.Join(shell, program)
			}
			return firstProgram(programs)
		}
	}
	return ""
}

func firstProgram(candidates []string) string {
	for _, candidate := range candidates {
		if path, err := findProgram(candidate); err == nil {
			return path
		}
	}
	return ""
}

func findProgram(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// chromiumCandidates lists names and paths, best first. The headless shell
// opens contexts faster, and in less memory, than the full browser.
func chromiumCandidates(headless bool) []string {
	var candidates []string
	if headless {
		candidates = []string{"chromium-headless-shell", "chrome-headless-shell"}
	}
	candidates = append(candidates, "chromium", "google-chrome", "google-chrome-stable", "chromium-browser", "chrome")
	switch runtime.GOOS {
	case "darwin":
		candidates = slices.Concat(candidates, macApplication("Chromium"), macApplication("Google Chrome"))
	case "windows":
		for _, app := range []string{
			`Chromium\Application\chrome.exe`, `Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`,
		} {
			candidates = append(candidates, windowsProgram(app)...)
		}
	}
	return candidates
}
