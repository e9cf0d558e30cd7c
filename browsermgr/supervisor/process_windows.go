package supervisor

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

const nodeName = "node.exe"

// entryPoint returns the interpreter and the text of cli.js.
func entryPoint(node, _ string, _ scriptSettings) (interpreter, script string) {
	return node, "require('./launcher.js');\n"
}

// passPipes lets Chromium inherit the pipes, and tells it their handles.
func passPipes(command *exec.Cmd, commands, replies *os.File) error {
	handles := []syscall.Handle{syscall.Handle(commands.Fd()), syscall.Handle(replies.Fd())}
	for _, handle := range handles {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
	}
	command.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	command.Args = append(command.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
	return nil
}

func killTree(pid int) {
	ctx, cancel := context.WithTimeout(context.Background(), exitTimeout)
	defer cancel()
	_ = exec.CommandContext(ctx, "taskkill", "/pid", strconv.Itoa(pid), "/T", "/F").Run()
}
