package supervisor

import (
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed node/*.js
var scripts embed.FS

// scriptSettings is the Settings type of node/settings.js.
type scriptSettings struct {
	Version        string `json:"version"`
	Driver         string `json:"driver"`
	Temp           string `json:"temp"`
	BrowserPIDFile string `json:"browserPidFile"`
	// Withheld is filled in by writeScripts.
	Withheld []string `json:"withheld"`
	// connects is set if the driver itself opens a connection, which it does only to a Playwright server.
	connects bool
}

// writeScripts lays dir out as playwright-go expects a driver's folder, and
// returns the program that is to run its package/cli.js.
func writeScripts(dir, node string, settings scriptSettings) (string, error) {
	settings.Withheld = withheldNames()
	encoded, err := json.Marshal(settings)
	if err != nil {
		return "", err
	}
	sources, err := fs.Sub(scripts, "node")
	if err != nil {
		return "", err
	}
	dir = filepath.Join(dir, "package")
	interpreter, entry := entryPoint(node, filepath.Join(dir, "launcher.js"), settings)
	return interpreter, errors.Join(
		os.CopyFS(dir, sources),
		// Without this, a package.json above state_dir could make Node read the scripts as ES modules.
		os.WriteFile(filepath.Join(dir, "package.json"), []byte("{}"), 0o600),
		os.WriteFile(filepath.Join(dir, "settings.json"), encoded, 0o600),
		os.WriteFile(filepath.Join(dir, "cli.js"), []byte(entry), 0o600),
	)
}
