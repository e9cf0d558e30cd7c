package config

import (
	"errors"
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
	if rules := c.Network; c.BrowserEndpoint != "" && (len(rules.AllowHosts)+len(rules.DenyHosts) > 0 || !rules.AllowPrivate) {
		return errors.New("network.allow_hosts, network.deny_hosts and network.allow_private cannot be enforced on the browser at browser_endpoint; remove them, or let browserd launch the browser")
	}
	if c.Proxy.Server != "" {
		if _, err := egress.ParseProxy(c.Proxy.Server, c.Proxy.Bypass, "", ""); err != nil {
			return fmt.Errorf("proxy.%w", err)
		}
	}
	return nil
}
