package supervisor

import (
	"context"
	"os/exec"
	"strconv"
)

const nodeName = "node.exe"

// entryPoint returns the interpreter and the text of cli.js.
func entryPoint(node, _ string, _ bool) (interpreter, script string) {
	return node, "require('./launcher.js');\n"
}

func killTree(pid int) {
	ctx, cancel := context.WithTimeout(context.Background(), exitTimeout)
	defer cancel()
	_ = exec.CommandContext(ctx, "taskkill", "/pid", strconv.Itoa(pid), "/T", "/F").Run()
}
