package cli

import (
	"context"
	"errors"
	"os"

	"go.uber.org/zap"

	"browserd/config"
	"browserd/internal/service"
)

// withService runs work on a service of the command's own, which logs nothing, and ends its browser afterwards.
func withService(ctx context.Context, cfg config.Config, work func(*service.Service) error) error {
	running := service.New(cfg, zap.NewNop())
	err := work(running)
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeAfter)
	defer cancel()
	return errors.Join(err, running.Close(closing))
}

// loadEmbedded reads the settings for a command that may be run in any folder, whose config.json may be another program's.
func (c configFlag) loadEmbedded() (config.Config, error) {
	return config.Load(config.Sources{File: c.Config, Environ: os.Environ(), Embedded: true})
}
