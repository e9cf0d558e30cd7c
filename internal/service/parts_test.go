package service

import (
	"path/filepath"
	"testing"

	"browserd/config"
	"browserd/internal/fault"
)

func TestBoundaryProtectsConfigFilesAndState(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := config.Default()
	cfg.FileMode, cfg.File, cfg.StateDir = "open", "named.json", "state"
	boundary := NewBoundary(cfg)
	for _, path := range []string{config.FileName, cfg.File, filepath.Join(cfg.StateDir, "a.txt")} {
		if _, err := boundary.Open("local", path); !fault.Is(err, fault.Forbidden) {
			t.Errorf("%s: got %v, want forbidden", path, err)
		}
	}
}
