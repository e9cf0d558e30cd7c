package cli

import (
	"context"
	"os"

	"browserd/browsermgr/supervisor"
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
	return supervisor.Install(ctx, cfg, os.Stderr)
}
