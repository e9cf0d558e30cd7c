//go:build unix

package files

import (
	"path/filepath"
	"syscall"
	"testing"

	"browserd/internal/testkit"
)

func TestAFIFOIsRefusedAtOnce(t *testing.T) {
	t.Parallel()
	c, pipe := as(t, "ada"), filepath.Join(filepath.Dir(hostFile(t, "pipes/a", "")), "pipe")
	testkit.Equal(t, syscall.Mkfifo(pipe, 0o600), nil)
	c.Fail("file.put", P{"path": pipe}, "forbidden")
	c.Fail("element.upload", P{"target": "input", "paths": []string{pipe}}, "forbidden")
	c.Fail("file.save", P{"file_id": put(c, "a", "x"), "path": pipe, "overwrite": true}, "forbidden")
}
