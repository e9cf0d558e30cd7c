package supervisor

import (
	"os"
	"strings"
	"sync"
)

const nodeVariable = "PLAYWRIGHT_NODEJS_PATH"

// playwright-go starts the driver with this process's environment and takes
// some settings from nowhere else, so the environment is what has to change.
var (
	interpreterLock sync.Mutex
	chosenNode      = os.Getenv(nodeVariable)
)

// scrubEnvironment removes our settings, which hold tokens and keys, and two
// of playwright-go's: one bypasses the launcher, the other prints the protocol
// to standard output, where MCP may be spoken.
func scrubEnvironment() {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(strings.ToUpper(name), "BROWSERD_") || name == "PLAYWRIGHT_CLI_PATH" || name == "DEBUGP" {
			_ = os.Unsetenv(name)
		}
	}
}

// withInterpreter makes playwright-go run cli.js with the given program during
// call. With an empty one it uses, or downloads, a Node.js of its own.
func withInterpreter(program string, call func() error) error {
	interpreterLock.Lock()
	defer interpreterLock.Unlock()
	// A program that embeds the service gets its environment back as it was.
	if before, set := os.LookupEnv(nodeVariable); set {
		defer func() { _ = os.Setenv(nodeVariable, before) }()
	} else {
		defer func() { _ = os.Unsetenv(nodeVariable) }()
	}
	if err := os.Setenv(nodeVariable, program); err != nil {
		return err
	}
	return call()
}
