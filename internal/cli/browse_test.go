package cli

import "testing"

func TestSplitFill(t *testing.T) {
	for argument, want := range map[string][2]string{
		"#q=tea":                    {"#q", "tea"},
		"#q=":                       {"#q", ""},
		"[name=q]=a=b":              {"[name=q]", "a=b"},
		`[title="a]=b"]=c`:          {`[title="a]=b"]`, "c"},
		"//input[@id='x']=1":        {"//input[@id='x']", "1"},
		"User's name=O'Brien":       {"User's name", "O'Brien"},
		`input:not([type=x])=[1=2]`: {"input:not([type=x])", "[1=2]"},
		"[name=q]":                  {},
		"=tea":                      {},
	} {
		target, value, found := splitFill(argument)
		if found != (want[0] != "") || found && [2]string{target, value} != want {
			t.Errorf("%s: got %q, %q, %t", argument, target, value, found)
		}
	}
}
