//go:build browsers

package files

import (
	"os/exec"
	"testing"

	"browserd/internal/testkit"
)

func TestAPDFInFullChromiumsViewerIsStored(t *testing.T) {
	path, err := exec.LookPath("chromium")
	testkit.Equal(t, err, nil)
	loopbackOnly := []string{"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"}
	checkGoingToAFile(t, testkit.Start(t, testkit.Config("browser_path", path), testkit.Config("playwright_browser_args", loopbackOnly),
		testkit.Config("network.allow_hosts", []string{"127.0.0.1"})).Client(t))
}
