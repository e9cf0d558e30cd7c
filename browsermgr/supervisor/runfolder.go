package supervisor

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	runPrefix    = "launch-"
	lockInterval = 10 * time.Millisecond
)

// runFolder holds all that one launch writes. It is locked while in use, so a
// folder whose lock is free was left by a service that was killed.
type runFolder struct {
	path string
	lock *flock.Flock
}

func newRunFolder(ctx context.Context, stateDir string) (*runFolder, error) {
	parent := filepath.Join(stateDir, "run")
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, err
	}
	// This keeps another service from sweeping a folder that is made but not yet locked.
	turn := flock.New(filepath.Join(parent, "lock"))
	if _, err := turn.TryLockContext(ctx, lockInterval); err != nil {
		return nil, err
	}
	defer func() { _ = turn.Unlock() }()
	sweep(parent)

	path, err := os.MkdirTemp(parent, runPrefix)
	if err != nil {
		return nil, err
	}
	folder := runFolderAt(path)
	if err := errors.Join(folder.lock.Lock(), os.MkdirAll(folder.downloads(), 0o700)); err != nil {
		return nil, errors.Join(err, folder.remove())
	}
	return folder, nil
}

func runFolderAt(path string) *runFolder {
	return &runFolder{path: path, lock: flock.New(filepath.Join(path, "lock"))}
}

// sweep removes abandoned folders. One that resists is tried again at the next launch.
func sweep(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), runPrefix) {
			continue
		}
		folder := runFolderAt(filepath.Join(parent, entry.Name()))
		if abandoned, _ := folder.lock.TryLock(); abandoned {
			_ = folder.remove()
		}
	}
}

func (f *runFolder) temp() string { return filepath.Join(f.path, "tmp") }

func (f *runFolder) downloads() string { return filepath.Join(f.temp(), "downloads") }

func (f *runFolder) browserPIDFile() string { return filepath.Join(f.path, "browser.pid") }

func (f *runFolder) remove() error {
	// Windows cannot remove a file that is open.
	err := f.lock.Unlock()
	// A process that was just killed may still finish a write.
	for range 50 {
		if os.RemoveAll(f.path) == nil {
			return err
		}
		time.Sleep(lockInterval)
	}
	return errors.Join(err, os.RemoveAll(f.path))
}
