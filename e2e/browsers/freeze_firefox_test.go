//go:build linux && browsers

package browsers

import (
	"testing"

	"browserd/internal/testkit"
)

func TestFrozenFirefoxIsReplaced(t *testing.T) {
	service, _ := startFirefox(t, testkit.Config("freeze_timeout", 5000))
	client := service.Client(t)
	logIn(t, client)
	testkit.Lacks(t, service.Logs(), "relaunching")
	freezeUntilGivenUp(t, service, service.PID, "--remote-debugging-port")
	health(t, service, "ok")
	checkLogin(t, client)
}
