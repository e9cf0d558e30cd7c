package supervisor

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"browserd/config"
)

// findBrowser returns the executable to launch, or "" where Playwright is to find it or none is launched.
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
	}
	for _, candidate := range candidates {
		if path, err := findProgram(candidate); err == nil {
			return path, nil
		}
	}
	return "", nil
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
		for _, root := range []string{"/", os.Getenv("HOME")} {
			for _, app := range []string{"Chromium", "Google Chrome"} {
				candidates = append(candidates, filepath.Join(root, "Applications", app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		for _, app := range []string{`Chromium\Application\chrome.exe`, `Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, variable := range []string{"LocalAppData", "ProgramFiles", "ProgramFiles(x86)"} {
				if root := os.Getenv(variable); root != "" {
					candidates = append(candidates, filepath.Join(root, app))
				}
			}
		}
	}
	return candidates
}
