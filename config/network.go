package config

import (
	"fmt"

	"browserd/internal/egress"
	"browserd/internal/hostrule"
)

func (c *Config) checkNetwork() error {
	if _, err := hostrule.Parse(c.Network.AllowHosts); err != nil {
		return fmt.Errorf("network.allow_hosts: %w", err)
	}
	if _, err := hostrule.Parse(c.Network.DenyHosts); err != nil {
		return fmt.Errorf("network.deny_hosts: %w", err)
	}
	if c.Proxy.Server != "" {
		if _, err := egress.ParseProxy(c.Proxy.Server, c.Proxy.Bypass, "", ""); err != nil {
			return fmt.Errorf("proxy.%w", err)
		}
	}
	return nil
}
