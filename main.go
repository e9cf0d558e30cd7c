// Command browserd gives scripts and LLM agents a real browser over JSON-RPC 2.0 and MCP.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"browserd/internal/cli"
)

func main() {
	// Without a listener, a write to the pipe of a host that has gone would end
	// the process before its state is saved and its browser closed.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	// With this set, playwright-go prints its protocol to standard output, where MCP may be spoken.
	_ = os.Unsetenv("DEBUGP")

	stopSignals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // nohup ignores it.
		stopSignals = append(stopSignals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals...)
	err := cli.Run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "browserd:", err)
		os.Exit(cli.ExitCode(err))
	}
}
