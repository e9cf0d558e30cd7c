package server

import (
	"encoding/json"
	"net/http"

	"browserd/browsermgr/supervisor"
)

type health struct {
	Status        string `json:"status"`
	BrowserStatus string `json:"browser_status"`
}

var healthOf = map[supervisor.Status]health{
	supervisor.Launching: {"degraded", "disconnected"},
	supervisor.Connected: {"ok", "connected"},
	supervisor.Failed:    {"error", "unavailable_or_failed_to_start"},
	supervisor.Idle:      {"ok", "idle"},
}

func (s *Server) health(w http.ResponseWriter, _ *http.Request) {
	status := s.options.Manager.Supervisor().Status()
	answerProbe(w, status != supervisor.Failed, healthOf[status])
}

func (s *Server) ready(w http.ResponseWriter, _ *http.Request) {
	state := healthOf[s.options.Manager.Supervisor().Status()]
	if s.calls.Draining() {
		state.Status = "draining"
	}
	answerProbe(w, state.Status == "ok", state)
}

func answerProbe(w http.ResponseWriter, passed bool, state health) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	if !passed {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	_ = json.NewEncoder(w).Encode(state)
}
