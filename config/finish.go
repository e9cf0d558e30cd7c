package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	routePattern   = regexp.MustCompile(`^(/[A-Za-z0-9._~-]+)+$`)
	reservedRoutes = []string{"jsonrpc", "sse", "health", "ready", "files", "metrics", "ui"}
)

// finish checks what single keys cannot, and puts values in their one form.
func (c *Config) finish() error {
	c.MCPPath = strings.TrimSuffix(c.MCPPath, "/")
	if !routePattern.MatchString(c.MCPPath) || slices.Contains(reservedRoutes, strings.Split(c.MCPPath, "/")[1]) {
		return fmt.Errorf("mcp_path must be a path such as /mcp, outside /%s", strings.Join(reservedRoutes, ", /"))
	}
	if c.ServiceHost == "" {
		return errors.New("service_host is empty; use 127.0.0.1, or 0.0.0.0 for every interface")
	}
	// A token pasted from a file often brings its line ending along.
	token := strings.TrimSpace(c.Auth.Token)
	if token == "" && c.Auth.Token != "" {
		return errors.New("auth.token holds only white space; give a token or leave the key out")
	}
	c.Auth.Token = token
	if c.StateDir == "" {
		return errors.New("state_dir must be set, because this user has no home folder")
	}
	if slices.Contains(c.AllowedRoots, "") {
		return errors.New("allowed_roots holds an empty entry; each must name a folder")
	}
	var err error
	c.StateDir, err = filepath.Abs(c.StateDir)
	return err
}
