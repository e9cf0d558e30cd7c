package hostfs_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"browserd/internal/fault"
	"browserd/internal/hostfs"
)

const (
	public  = "public"
	private = "private"
)

// host is a small machine in a folder. The service runs in work/.
type host struct {
	*testing.T
	base    string
	options hostfs.Options
}

func newHost(t *testing.T) host {
	t.Helper()
	h := host{T: t, base: t.TempDir(), options: hostfs.Options{Mode: hostfs.Guarded}}
	for _, name := range []string{"work/a.txt", "work/sub/a.txt", "root/a.txt", "tmp/a.txt"} {
		h.put(name, public)
	}
	for _, name := range []string{
		"outside/a.txt", "work-2/a.txt", "home/a.txt", "work/.env", "work/.git/a.txt", "work/state/a.txt",
		"work/config.json", "root/named.json", "tmp/cache/browserd/a.txt",
	} {
		h.put(name, private)
	}
	for link, target := range map[string]string{
		"to-outside": "../outside", "to-git": ".git", "to-state": "state", "to-env": ".env", "to-sub": "sub",
		"to-a.png": "a.txt", "dangling": "../outside/new", "loop": "loop",
	} {
		h.must(os.Symlink(target, h.path("work/"+link)))
	}
	t.Setenv("HOME", h.path("home"))
	t.Setenv("TMPDIR", h.path("tmp"))
	t.Setenv("XDG_CACHE_HOME", h.path("tmp/cache"))
	t.Chdir(h.path("work"))
	h.options.StateDir, h.options.Roots = h.path("work/state"), []string{h.path("root")}
	h.options.Protected = []string{h.path("root/named.json"), "config.json"}
	return h
}

func (h host) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h host) path(name string) string { return filepath.Join(h.base, name) }

func (h host) put(name, content string) {
	h.must(os.MkdirAll(filepath.Dir(h.path(name)), 0o700))
	h.must(os.WriteFile(h.path(name), []byte(content), 0o600))
}

func (h host) boundary() *hostfs.Boundary { return hostfs.New(h.options) }

// holding lists the regular files that have this content.
func (h host) holding(content string) (names []string) {
	h.must(fs.WalkDir(os.DirFS(h.base), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if held, _ := os.ReadFile(h.path(name)); string(held) == content {
				names = append(names, name)
			}
		}
		return err
	}))
	return names
}

func (h host) expect(err error, want fault.Kind, about string) {
	h.Helper()
	if want == "" && err != nil || want != "" && (!fault.Is(err, want) || fault.From(err).Hint == "") {
		h.Errorf("%s: got %v, want the outcome %q", about, err, want)
	}
}

func read(b *hostfs.Boundary, owner, path string) (string, error) {
	file, err := b.Open(owner, path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	return string(content), err
}

func write(b *hostfs.Boundary, owner, path string, overwrite bool) error {
	_, err := b.Write(owner, path, overwrite, strings.NewReader("written"))
	return err
}

func TestModes(t *testing.T) {
	h := newHost(t)
	for path, modes := range map[string]string{
		"a.txt": "guarded strict open", "sub/../a.txt": "guarded strict open", "to-sub/a.txt": "guarded strict open",
		h.path("root/a.txt"): "guarded strict open", h.path("tmp/a.txt"): "guarded open",
		"../outside/a.txt": "open", "../work-2/a.txt": "open", "to-outside/a.txt": "open", "~/a.txt": "open",
		".env": "open", ".git/a.txt": "open", "to-git/a.txt": "open",
		"state/a.txt": "", "to-state/a.txt": "", "config.json": "", "CONFIG.JSON": "", "../root/named.json": "",
		"../tmp/cache/browserd/a.txt": "",
		"":                            "", ".": "", "sub": "", "new/": "", "a\x00b": "", "a.txt/b": "", "dangling": "", "dangling/a": "", "loop/a": "",
		strings.Repeat("a/", 3000) + "a": "", strings.Repeat("a", 300): "",
	} {
		for _, h.options.Mode = range []hostfs.Mode{hostfs.Guarded, hostfs.Strict, hostfs.Open} {
			want, b, about := fault.Forbidden, h.boundary(), string(h.options.Mode)+" "+path
			if strings.Contains(modes, string(h.options.Mode)) {
				want = ""
			}
			_, err := read(b, "local", path)
			h.expect(err, want, "Open "+about)
			h.expect(b.CheckWrite("local", path, true), want, "CheckWrite "+about)
			h.expect(write(b, "local", path, true), want, "Write "+about)
		}
	}
}

func TestWrite(t *testing.T) {
	h := newHost(t)
	b := h.boundary()
	h.expect(b.CheckWrite("local", "new/deep/b.txt", false), "", "a new file")
	if _, err := os.Stat("new"); err == nil {
		t.Error("CheckWrite made a folder")
	}
	path, err := b.Write("local", "new/deep/b.txt", false, strings.NewReader("first"))
	if err != nil || path != h.path("work/new/deep/b.txt") {
		t.Fatal(path, err)
	}
	h.expect(b.CheckWrite("local", path, false), fault.FileExists, "CheckWrite again")
	h.expect(write(b, "local", path, false), fault.FileExists, "Write again")
	h.expect(write(b, "local", "to-a.png", true), fault.Forbidden, "through a link")

	broken := errors.New("source broke")
	for _, name := range []string{path, "other.txt"} {
		if _, err := b.Write("local", name, true, io.MultiReader(strings.NewReader("part"), iotest.ErrReader(broken))); !errors.Is(err, broken) {
			t.Errorf("got %v, want the source's error", err)
		}
	}
	if first, rest := h.holding("first"), slices.Concat(h.holding("part"), h.holding(""), h.holding("written")); len(first) != 1 || len(rest) != 0 {
		t.Errorf("failed writes kept %v and left %v", first, rest)
	}

	h.must(write(b, "local", "a.txt", true))
	if info, err := os.Stat("a.txt"); err != nil || info.Mode().Perm() != 0o600 || !slices.Equal(h.holding("written"), []string{"work/a.txt"}) {
		t.Errorf("overwriting gave %v, %v", info, err)
	}
}

func TestOpen(t *testing.T) {
	h := newHost(t)
	h.must(os.Link("config.json", "alias.json"))
	for path, want := range map[string]fault.Kind{
		"to-a.png": "", "absent": fault.NoFile, "absent/a": fault.NoFile,
		"../outside/absent": fault.Forbidden, "to-env": fault.Forbidden, "alias.json": fault.Forbidden,
	} {
		_, err := read(h.boundary(), "local", path)
		h.expect(err, want, path)
	}
	h.options.Roots = []string{".git"}
	_, err := read(h.boundary(), "local", ".git/a.txt")
	h.expect(err, "", "a dot-folder that is a root")
}

func TestOneOfSeveralWritersWins(t *testing.T) {
	h := newHost(t)
	var writers sync.WaitGroup
	var wins atomic.Int32
	for range 16 {
		writers.Go(func() {
			if err := write(h.boundary(), "local", "new/b.txt", false); err == nil {
				wins.Add(1)
			} else {
				h.expect(err, fault.FileExists, "a loser")
			}
		})
	}
	writers.Wait()
	if files := h.holding("written"); wins.Load() != 1 || len(files) != 1 {
		t.Errorf("%d writers won and left %v", wins.Load(), files)
	}
}

func TestWorkspace(t *testing.T) {
	h := newHost(t)
	for _, start := range []string{"/", h.base, h.path("home")} {
		t.Chdir(start)
		h.expect(h.boundary().CheckWrite("local", "b.txt", false), fault.Forbidden, "relative in "+start)
		h.expect(h.boundary().CheckWrite("local", h.path("home/b.txt"), false), fault.Forbidden, "home from "+start)
		h.expect(h.boundary().CheckWrite("local", h.path("tmp/b.txt"), false), "", "temp from "+start)
	}
	h.options.Workspace = "~"
	h.expect(write(h.boundary(), "local", "b.txt", false), "", "home when named")
	h.options.Workspace = h.path("absent")
	for _, path := range []string{"b.txt", h.path("tmp/b.txt")} {
		h.expect(write(h.boundary(), "local", path, false), fault.Forbidden, "missing workspace")
	}
}

func TestSeveralOwnersHaveAFolderEach(t *testing.T) {
	h := newHost(t)
	h.options.SeveralOwners, h.options.Mode = true, hostfs.Open
	b := h.boundary()
	owners := []string{"ann", "Ann", "bob", "../ann", "..", "", "https://id.example/ann"}
	for _, owner := range owners {
		path, err := b.Write(owner, "b.txt", false, strings.NewReader(owner))
		if err != nil || filepath.Dir(filepath.Dir(path)) != h.path("work") {
			t.Fatal(owner, path, err)
		}
		for _, other := range owners {
			if content, err := read(b, other, path); (err == nil) != (other == owner) || err == nil && content != owner {
				t.Errorf("%q read the file of %q: %q, %v", other, owner, content, err)
			}
		}
	}
	h.must(os.Symlink("ann", "eve"))
	_, err := read(b, "eve", "b.txt")
	h.expect(err, fault.Forbidden, "a folder that is a link to another's")
	for path, want := range map[string]fault.Kind{"root/ann/b.txt": "", "root/b.txt": fault.Forbidden, "tmp/ann/b.txt": fault.Forbidden} {
		h.expect(write(b, "ann", h.path(path), false), want, path)
	}
}

func TestSwappingAFolderForALinkReachesNothing(t *testing.T) {
	h := newHost(t)
	b := h.boundary()
	var swapper sync.WaitGroup
	var done atomic.Bool
	swapper.Go(func() {
		for !done.Load() {
			for _, name := range []string{"sub", "to-state", "to-outside"} {
				_ = os.Rename(name, "swapped")
				_ = os.Rename("swapped", name)
			}
		}
	})
	for range 500 {
		if content, _ := read(b, "local", "swapped/a.txt"); content == private {
			t.Error("read a private file")
		}
	}
	done.Store(true)
	swapper.Wait()
}

func TestNoPathLeavesTheBoundary(t *testing.T) {
	h := newHost(t)
	b := h.boundary()
	privateFiles := h.holding(private)
	part := rapid.SampledFrom([]string{
		"..", "..", ".", "", "a.txt", "a.txt", "new", "work", "outside", "root", "sub", "state", ".git", ".env",
		"config.json", "to-outside", "to-git", "to-state", "to-env", "to-sub", "dangling", "loop",
	})
	rapid.Check(t, func(t *rapid.T) {
		for _, parts := range rapid.SliceOfN(rapid.SliceOfN(part, 1, 4), 3, 3).Draw(t, "paths") {
			path := "./" + strings.Join(parts, "/")
			if content, _ := read(b, "local", path); content == private {
				t.Fatalf("read %s", path)
			}
			foreseen := b.CheckWrite("local", path, true)
			if err := write(b, "local", path, true); (err == nil) != (foreseen == nil) {
				t.Fatalf("%s: CheckWrite said %v, and Write %v", path, foreseen, err)
			}
		}
	})
	if now := h.holding(private); !slices.Equal(now, privateFiles) {
		t.Errorf("of %v only %v are left", privateFiles, now)
	}
	for _, name := range h.holding("written") {
		inside := strings.HasPrefix(name, "work/") || strings.HasPrefix(name, "root/")
		if !inside || strings.Contains(name, "/.") || strings.HasPrefix(name, "work/state/") {
			t.Errorf("wrote %s", name)
		}
	}
}
