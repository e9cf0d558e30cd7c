package mcp

import "testing"

func TestSessionsBelongToTheirOwner(t *testing.T) {
	var held sessions
	held.add("ann", &session{id: "a", end: func() { t.Error("another owner's sessions ended this one") }})
	for range maxSessions + 1 {
		held.add("bob", &session{id: "b", end: func() {}})
	}
	if held.use("bob", "a") != nil || held.use("ann", "a") == nil {
		t.Error("a session must be found by its owner alone")
	}
}
