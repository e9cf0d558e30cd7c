package server

import (
	"encoding/json"
	"net/http"

	"browserd/browsermgr/pool"
	"browserd/browsermgr/supervisor"
)

type health struct {
	Status        string `json:"status"`
	BrowserStatus string `json:"browser_status"`
	// Browsers is left out when there is only one.
	Browsers []health `json:"browsers,omitempty"`
}

var healthOf = map[supervisor.Status]health{
	supervisor.Launching:    {Status: "degraded", BrowserStatus: "disconnected"},
	supervisor.Connected:    {Status: "ok", BrowserStatus: "connected"},
	supervisor.Unresponsive: {Status: "degraded", BrowserStatus: "unresponsive"},
	supervisor.Failed:       {Status: "error", BrowserStatus: "unavailable_or_failed_to_start"},
	supervisor.Idle:         {Status: "ok", BrowserStatus: "idle"},
}

// poolHealth returns the service's health, which is ok only if every browser's is, and whether some
// browser can take work.
func (s *Server) poolHealth() (state health, usable bool) {
	browsers := s.options.Manager.Browsers().States()
	state = healthOf[pool.Sum(browsers).Status]
	usable = state.Status == "ok"
	if len(browsers) == 1 {
		return state, usable
	}
	for _, browser := range browsers {
		own := healthOf[browser.Status]
		state.Browsers = append(state.Browsers, own)
		if usable && own.Status != "ok" {
			state.Status = "degraded"
		}
	}
	return state, usable
}

func (s *Server) health(w http.ResponseWriter, _ *http.Request) {
	state, _ := s.poolHealth()
	answerProbe(w, state.Status != "error", state)
}

func (s *Server) ready(w http.ResponseWriter, _ *http.Request) {
	state, usable := s.poolHealth()
	if s.calls.Draining() {
		state.Status, usable = "draining", false
	}
	answerProbe(w, usable, state)
}

func answerProbe(w http.ResponseWriter, passed bool, state health) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	if !passed {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	_ = json.NewEncoder(w).Encode(state)
}
