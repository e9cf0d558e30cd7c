package service

import (
	"browserd/browsermgr"
	"browserd/browsermgr/supervisor"
	"browserd/internal/metrics"
)

func newMetrics(manager *browsermgr.Manager) *metrics.Metrics {
	m := metrics.New()
	m.Gauge("live_contexts", "Contexts that are open in the browser.", func() int { return manager.Usage().Live })
	m.Gauge("sleeping_contexts", "Contexts that are kept as a checkpoint.", func() int { return manager.Usage().Asleep })
	m.Gauge("queue_depth", "Calls that wait for a live place or for their turn on a tab.", func() int { return manager.Usage().Waiting })
	m.Gauge("browser_up", "1 while the browser is connected.", func() int {
		if manager.Supervisor().Status() == supervisor.Connected {
			return 1
		}
		return 0
	})
	m.Counter("relaunches_total", "Times that the browser or its driver died.", manager.Supervisor().Relaunches)
	m.Counter("network_refusals_total", "Connections and navigations that the network policy refused.", func() int { return int(manager.Policy().Refusals()) })
	return m
}
