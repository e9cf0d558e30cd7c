package pool

import (
	"testing"

	"browserd/browsermgr/supervisor"
)

func TestChoiceAndStatus(t *testing.T) {
	const (
		up, starting, idle = supervisor.Connected, supervisor.Launching, supervisor.Idle
		frozen, failed     = supervisor.Unresponsive, supervisor.Failed
	)
	with := func(status supervisor.Status, contexts int) State {
		return State{supervisor.State{Status: status}, contexts}
	}
	relaunching := State{State: supervisor.State{Status: starting, Relaunching: true}}
	for name, c := range map[string]struct {
		states []State
		chosen int
		status supervisor.Status
	}{
		"the least loaded":                      {[]State{with(up, 3), with(up, 1), with(up, 2)}, 1, up},
		"the first of equals":                   {[]State{with(idle, 0), with(idle, 0)}, 0, idle},
		"none starts while one is empty":        {[]State{with(idle, 0), with(up, 0)}, 1, up},
		"none starts while an empty one starts": {[]State{with(starting, 0), with(idle, 0)}, 0, starting},
		"another starts when all are in use":    {[]State{with(up, 1), with(idle, 0)}, 1, up},
		"a burst is spread over one starting":   {[]State{with(up, 2), with(starting, 1)}, 1, up},
		"not one that has just crashed":         {[]State{relaunching, with(up, 9)}, 1, up},
		"not one that does not answer":          {[]State{with(frozen, 0), with(up, 9)}, 1, up},
		"a spare rather than a frozen one":      {[]State{with(frozen, 0), with(idle, 0)}, 1, frozen},
		"a relaunch rather than a frozen one":   {[]State{with(frozen, 0), relaunching}, 1, starting},
		"no more launches while they fail":      {[]State{with(up, 9), with(failed, 0), with(idle, 0)}, 0, up},
		"the failure when there is no other":    {[]State{with(failed, 0), with(idle, 0)}, 0, failed},
	} {
		if chosen, status := choose(c.states), Sum(c.states).Status; chosen != c.chosen || status != c.status {
			t.Errorf("%s: chose %d with the status %s, want %d and %s", name, chosen, status, c.chosen, c.status)
		}
	}
}
