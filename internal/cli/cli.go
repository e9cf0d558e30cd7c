// Package cli is the command line. Results go to standard output and all else to standard error.
package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"

	"github.com/alecthomas/kong"

	"browserd/config"
)

type commands struct {
	Serve       serveCommand       `cmd:"" default:"withargs" help:"Run the service. This is the default command."`
	Install     installCommand     `cmd:"" help:"Fetch the driver, and a browser if none is found."`
	Healthcheck healthcheckCommand `cmd:"" help:"Probe a running service; exit with 0 unless it is down or has no browser."`
}

// Run runs the command that args name. ctx ends when the user asks it to stop.
func Run(ctx context.Context, args []string) error {
	parser, err := kong.New(&commands{}, kong.Name("browserd"),
		kong.Description("A real browser for scripts and LLM agents, over JSON-RPC 2.0 and MCP.\n\nRun \"browserd serve --help\" for the flags of the service."),
		kong.BindTo(ctx, (*context.Context)(nil)))
	if err != nil {
		return err
	}
	command, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w; see browserd --help", err)
	}
	return command.Run()
}

// ExitCode is 2 for a wrong command line and 1 for any other failure.
func ExitCode(err error) int {
	if _, usage := errors.AsType[*kong.ParseError](err); usage {
		return 2
	}
	return 1
}

// configFlag is part of every command that reads the settings.
type configFlag struct {
	Config string `placeholder:"FILE" help:"The settings file. Default: BROWSERD_CONFIG, else config.json in the working directory."`
}

// load reads the settings. flags maps keys to the values of flags, which are empty if not given.
func (c configFlag) load(stdio bool, flags map[string]string) (config.Config, error) {
	maps.DeleteFunc(flags, func(_, value string) bool { return value == "" })
	return config.Load(config.Sources{File: c.Config, Environ: os.Environ(), Flags: flags, Stdio: stdio})
}
