package pagejs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// ESLint and tsc check that each name in the runtime's table is a function that a module exports.
func TestGoAndTheRuntimeHaveTheSameCommands(t *testing.T) {
	var declared []string
	paths, _ := filepath.Glob("*.go")
	for _, path := range paths {
		for _, match := range regexp.MustCompile(`(\w+) += Command\[.*\]\("(\w+)"\)`).FindAllStringSubmatch(read(t, path), -1) {
			variable, name := match[1], match[2]
			if !strings.EqualFold(variable, name) {
				t.Errorf("%s is declared as %s", name, variable)
			}
			declared = append(declared, name)
		}
	}
	_, table, _ := strings.Cut(read(t, "runtime/commands.js"), "export const commands =")
	implemented := regexp.MustCompile(`\w+`).FindAllString(table, -1)
	if len(implemented) == 0 {
		t.Fatal("runtime/commands.js has no table of commands")
	}
	for _, name := range declared {
		if !slices.Contains(implemented, name) {
			t.Errorf("%s is declared in Go, but is not in runtime/commands.js", name)
		}
	}
	for _, name := range implemented {
		if !slices.Contains(declared, name) {
			t.Errorf("%s is in runtime/commands.js, but is not declared in Go", name)
		}
		if !strings.Contains(runtime, name+":") {
			t.Errorf("%s is not in the bundle; run go generate", name)
		}
	}
}
