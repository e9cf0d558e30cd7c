package supervisor

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"browserd/internal/text"
)

const (
	archiveName     = "playwright-core-" + driverVersion + ".tgz"
	maxArchiveBytes = 64 << 20
)

// fetchPackage puts the pinned playwright-core at dir/package. It prefers npm,
// which knows the user's mirror, proxy and credentials. With neither npm nor a mirror
// it leaves dir empty, and playwright-go fetches the package from its own default.
func fetchPackage(ctx context.Context, dir string) error {
	var archive []byte
	npm, err := findProgram("npm")
	switch mirror := os.Getenv("PLAYWRIGHT_GO_NPM_REGISTRY"); {
	case err == nil:
		archive, err = packWithNPM(ctx, npm, dir)
	case mirror != "":
		archive, err = download(ctx, mirror)
	default:
		return nil
	}
	if err != nil {
		return err
	}
	if sum := sha512.Sum512(archive); "sha512-"+base64.StdEncoding.EncodeToString(sum[:]) != driverIntegrity {
		return fmt.Errorf("the registry's %s does not match the pinned checksum", archiveName)
	}
	return unpack(archive, dir)
}

func packWithNPM(ctx context.Context, npm, dir string) ([]byte, error) {
	command := exec.CommandContext(ctx, npm, "pack", "playwright-core@"+driverVersion, "--prefer-offline", "--ignore-scripts",
		"--no-update-notifier", "--loglevel=error", "--fetch-retries=1", "--fetch-retry-mintimeout=1000")
	command.Dir, command.Env, command.WaitDelay = dir, childEnvironment(), exitTimeout
	if output, err := command.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("npm pack: %w: %s", err, text.Line(string(output)))
	}
	return os.ReadFile(filepath.Join(dir, archiveName))
}

func download(ctx context.Context, registry string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimRight(registry, "/")+"/playwright-core/-/"+archiveName, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", request.URL.Redacted(), response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, maxArchiveBytes))
}

func unpack(archive []byte, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return err
	}
	for files := tar.NewReader(unzipped); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if header.Typeflag != tar.TypeReg {
			continue
		}
		content, err := io.ReadAll(files)
		if err != nil {
			return err
		}
		mode := header.FileInfo().Mode().Perm()
		if err := errors.Join(root.MkdirAll(path.Dir(header.Name), 0o755), root.WriteFile(header.Name, content, mode)); err != nil {
			return err
		}
	}
}
