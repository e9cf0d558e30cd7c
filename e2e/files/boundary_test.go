package files

import (
	"os"
	"path/filepath"
	"testing"

	"browserd/internal/testkit"
)

func TestAFilePageReachesOnlyWhatTheBoundaryAllows(t *testing.T) {
	t.Parallel()
	service := testkit.Start(t, testkit.Config("auth.tokens", owners), testkit.Config("allow_file_urls", true))
	c, folder := service.ClientAs(t, owners["ada"]), filepath.Join(service.Dir, "ada", "site")
	outside := write(t, filepath.Join(t.TempDir(), "outside.html"), "<p>classified")
	script := write(t, filepath.Join(filepath.Dir(outside), "outside.js"), "document.title = 'classified'")
	write(t, filepath.Join(folder, "inside.js"), "document.title = 'inside'")
	page := write(t, filepath.Join(folder, "index.html"), `<script src=inside.js></script><script src="file://`+script+`"></script><iframe src="file://`+outside+`"></iframe>
		<a id=out href="file://`+outside+`">out</a> <a id=up href="./">up</a> <a id=tab target=_blank href="file://`+outside+`">tab</a>
		<a id=save download href="file://`+outside+`">save</a>`)
	link := filepath.Join(filepath.Dir(page), "link.html")
	testkit.Equal(t, os.Symlink(outside, link), nil)
	for _, refused := range []string{outside, link, filepath.Dir(page)} {
		c.Fail("page.goto", P{"url": "file://" + refused}, "forbidden")
	}
	service.ClientAs(t, owners["bob"]).Fail("page.goto", P{"url": "file://" + page}, "forbidden")

	for _, way := range []string{"#out", "#up", "#save", "#tab"} {
		shown := c.Call("page.goto", P{"url": "file://" + page})
		testkit.Equal(t, shown.Str("title"), "inside")
		clicked := c.Call("element.click", P{"target": way})
		testkit.Lacks(t, shown.String()+clicked.String(), "classified", "inside.js", "file_id")
		for _, tab := range clicked.List("changes.new_tabs") {
			testkit.Lacks(t, c.Call("page.snapshot", P{"tab": tab.Str("tab")}).String(), "classified")
		}
	}
}

func TestAGrantOpensAFolderForATime(t *testing.T) {
	t.Parallel()
	service := testkit.Start(t, testkit.Config("file_mode", "strict"))
	c, path := service.Client(t), write(t, filepath.Join(t.TempDir(), "my docs", "a.txt"), "x")
	folder := filepath.Dir(path)
	grant := func(args ...string) (string, error) {
		command := testkit.Command(t, testkit.Config("state_dir", service.StateDir), testkit.Args(append([]string{"grant"}, args...)...))
		output, err := command.CombinedOutput()
		return string(output), err
	}
	granted := func(args ...string) string {
		output, err := grant(args...)
		testkit.Equal(t, err, nil)
		return output
	}
	testkit.Contains(t, c.Fail("file.put", P{"path": path}, "forbidden").Hint, "browserd grant set --root '"+folder+"' --for 30m")
	granted("set", "--root", folder, "--for", "30m")
	c.Call("file.put", P{"path": path})
	c.Fail("page.goto", P{"url": "file://" + path}, "forbidden")
	testkit.Contains(t, granted("show"), folder+" until ")
	granted("reset")
	c.Fail("file.put", P{"path": path}, "forbidden")
	granted("set", "--root", folder, "--for", "1ms")
	testkit.Contains(t, granted("show"), "no grants")
	c.Fail("file.put", P{"path": path}, "forbidden")

	for _, unfit := range []string{service.StateDir, path} {
		_, err := grant("set", "--root", unfit)
		testkit.Equal(t, err != nil, true)
	}
}
