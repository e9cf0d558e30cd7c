package service

import (
	"testing"
	"testing/synctest"
	"time"

	"browserd/internal/fault"
)

func TestRateIsPerOwnerAndRetryAfterIsTrue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limiter := newCallLimiter(3)
		for call := range 3 {
			if _, err := limiter.admit("alice"); err != nil {
				t.Fatalf("call %d: %v", call, err)
			}
		}
		_, refusal := limiter.admit("alice")
		if _, err := limiter.admit("bob"); err != nil || !fault.Is(refusal, fault.Busy) {
			t.Fatalf("alice got %v and bob %v", refusal, err)
		}
		time.Sleep(time.Duration(fault.From(refusal).Evidence["retry_after"].(int64) * 1e6))
		if _, err := limiter.admit("alice"); err != nil {
			t.Error(err)
		}
	})
}

func TestRunningCallsAreBounded(t *testing.T) {
	limiter := newCallLimiter(0)
	var release func()
	for range maxRunning {
		release, _ = limiter.admit("alice")
	}
	if _, err := limiter.admit("alice"); !fault.Is(err, fault.Busy) {
		t.Errorf("got %v", err)
	}
	release()
	if _, err := limiter.admit("alice"); err != nil {
		t.Error(err)
	}
}
