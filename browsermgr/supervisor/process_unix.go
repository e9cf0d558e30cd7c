//go:build !windows

package supervisor

import (
	"fmt"
	"strings"
	"syscall"
)

const nodeName = "node"

// entryPoint returns the interpreter and the text of cli.js. playwright-go
// runs it once just to ask for the version, which a shell answers in a
// fraction of the time that Node.js takes to start.
func entryPoint(node, launcher string) (interpreter, script string) {
	return "/bin/sh", fmt.Sprintf("if [ \"$1\" = --version ]; then echo %s; else exec %s %s \"$@\"; fi\n",
		driverVersion, shellQuote(node), shellQuote(launcher))
}

func shellQuote(word string) string {
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// killTree relies on the driver making each browser the leader of a process group.
func killTree(pid int) {
	_ = syscall.Kill(-pid, syscall.SIGKILL)
}
