// Package service puts the browser and the methods together, without any front end.
package service

import (
	"context"

	"go.uber.org/zap"

	"browserd/browsermgr"
	"browserd/browsermgr/supervisor"
	"browserd/config"
	"browserd/internal/hostfs"
	"browserd/methods"
	"browserd/methods/registry"
)

// Service is a running browser and the methods on it.
type Service struct {
	Registry *registry.Registry
	manager  *browsermgr.Manager
}

// New returns at once; the browser launches in the background.
func New(cfg config.Config, log *zap.Logger) (*Service, error) {
	env := &methods.Env{Config: cfg, Manager: browsermgr.New(cfg, log), Host: hostfs.New(cfg)}
	if !cfg.Stdio {
		env.Manager.Policy().Protect(cfg.ServicePort)
	}
	options := registry.Options{DefaultTimeout: cfg.DefaultTimeout.Duration(), Log: log}
	options.Observe = func(r registry.Record) {
		env.Manager.LogCall(r.Caller.Owner, r.Context, browsermgr.LoggedCall{Method: r.Method, Outcome: r.Outcome, Started: r.Started, Duration: r.Duration})
	}
	return &Service{Registry: registry.New(options, methods.All(env)...), manager: env.Manager}, nil
}

// Status returns the state of the browser.
func (s *Service) Status() supervisor.Status { return s.manager.Supervisor().Status() }

// Close ends the browser and every process of ours.
func (s *Service) Close(ctx context.Context) error { return s.manager.Close(ctx) }
