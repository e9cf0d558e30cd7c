package cli

import (
	"fmt"
	"runtime"

	"browserd/browsermgr/supervisor"
	"browserd/internal/version"
)

type versionCommand struct{}

func (versionCommand) Run() error {
	_, err := fmt.Printf("browserd %s\nPlaywright %s\n%s %s/%s\n", version.Number, supervisor.DriverVersion, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
