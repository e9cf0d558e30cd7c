package cli

import (
	"context"
	"fmt"
	"os"

	"browserd/browsermgr/supervisor"
	"browserd/internal/fault"
)

type installCommand struct {
	configFlag
	Browser string `placeholder:"NAME" help:"chromium, firefox or webkit (browser_type)."`
}

func (c *installCommand) Run(ctx context.Context) error {
	cfg, err := c.load(false, map[string]string{"browser_type": c.Browser})
	if err != nil {
		return err
	}
	err = supervisor.Install(ctx, cfg, os.Stderr)
	if fault.Is(err, fault.Configuration) {
		return fmt.Errorf("%w\n%s", err, fault.From(err).Hint)
	}
	return err
}
