//go:build unix

package hostfs_test

import (
	"syscall"
	"testing"

	"browserd/internal/fault"
)

func TestFIFOIsRefusedWithoutWaiting(t *testing.T) {
	h := newHost(t)
	h.must(syscall.Mkfifo("pipe", 0o600))
	for _, path := range []string{"pipe", "pipe/a.txt"} {
		_, err := read(h.boundary(), "local", path)
		h.expect(err, fault.Forbidden, "Open "+path)
		h.expect(write(h.boundary(), "local", path, true), fault.Forbidden, "Write "+path)
	}
}
