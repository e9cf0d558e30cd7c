package admission

import (
	"testing"
	"testing/synctest"
	"time"

	"browserd/internal/fault"
)

func TestRateIsPerOwnerAndRetryAfterIsTrue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := New(3)
		for call := range 3 {
			if _, err := gate.Admit("alice"); err != nil {
				t.Fatalf("call %d: %v", call, err)
			}
		}
		_, refusal := gate.Admit("alice")
		if _, err := gate.Admit("bob"); err != nil || !fault.Is(refusal, fault.Busy) {
			t.Fatalf("alice got %v and bob %v", refusal, err)
		}
		time.Sleep(time.Duration(fault.From(refusal).Evidence["retry_after"].(int64) * 1e6))
		if _, err := gate.Admit("alice"); err != nil {
			t.Error(err)
		}
	})
}

func TestRunningCallsAreBounded(t *testing.T) {
	gate := New(0)
	var release func()
	for range maxRunning {
		release, _ = gate.Admit("alice")
	}
	if _, err := gate.Admit("alice"); !fault.Is(err, fault.Busy) {
		t.Errorf("got %v", err)
	}
	release()
	if _, err := gate.Admit("alice"); err != nil {
		t.Error(err)
	}
}
