package act

import (
	"context"
	"strings"

	"browserd/browsermgr"
	"browserd/browsermgr/pagejs"
	"browserd/internal/fault"
	"browserd/internal/text"
)

var lineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// edit changes an editor's document and verifies it. If that fails, the document is restored.
func (a *Action) edit(ctx context.Context, f field, value string, entry Entry) (string, error) {
	value, err := a.withSecrets(ctx, &f, value)
	if err != nil {
		return "", err
	}
	value, entry.Replace = lineFeeds.Replace(value), lineFeeds.Replace(entry.Replace)
	if f.Editor == pagejs.OpaqueEditor {
		return a.paste(ctx, f, value, entry)
	}
	if f.Editor != pagejs.CodeEditor { // A rich editor uses these for the spaces that HTML would drop.
		entry.Replace = strings.ReplaceAll(entry.Replace, "\u00a0", " ")
	}
	if f.Value, err = pagejs.SaveEditor.Call(ctx, f.node, nil); err != nil {
		return "", err
	}
	wanted, err := f.outcome(value, entry)
	if err != nil {
		return "", err
	}
	exact := f.Editor == pagejs.CodeEditor || f.Editor == pagejs.RichEditor && entry.Mode != "keys"
	var held string
	var read, taken bool
	if exact {
		held, read, err = a.editModel(ctx, f, wanted, entry)
		taken = held == wanted || f.Editor == pagejs.RichEditor && held == strings.ReplaceAll(wanted, "\u00a0", " ")
	} else {
		held, read, err = a.typeInto(ctx, &f, value, wanted, entry)
		taken = f.took(wanted, held, entry)
	}
	switch {
	case fault.Is(err, fault.NoEffect):
		return "", err
	case err != nil:
		return "", a.restoreAfter(ctx, err, f.restoreEditor)
	case !read:
		a.Call.Notice(movedOn)
		return f.shown(wanted), nil
	case !taken:
		return "", f.refusedEdit(ctx, wanted, held, "dropped or changed some of the value")
	}
	a.readBack = FilledValue{action: a, node: f.node, value: held, editor: true, exact: exact}
	return f.shown(held), nil
}

func (a *Action) editModel(ctx context.Context, f field, wanted string, entry Entry) (held string, read bool, err error) {
	args := pagejs.EditModelArgs{Before: f.Value, Text: wanted, Whole: !entry.Append && entry.Replace == ""}
	now, read, err := Apply(ctx, a, f.node, pagejs.EditModel, args)
	a.direct = true
	switch {
	case !read:
		return "", false, err
	case now == nil:
		return "", false, fault.New(fault.NoEffect, "the page changed %s just before the edit, which was not made", f.Label).
			WithHint("Read it again, and repeat the call.")
	case entry.Blur:
		_, read, err = Peek(ctx, a, f.node, pagejs.BlurElement, nil)
	}
	return *now, read, err
}

// typeInto enters only the new text, so that what stays is never written again.
func (a *Action) typeInto(ctx context.Context, f *field, value, wanted string, entry Entry) (held string, read bool, err error) {
	f.replaced = entry.Replace
	inPlace := entry.Append || entry.Replace != ""
	mayUseKeys := entry.auto() && !f.Secret && text.Len(value) <= maxKeyedChars && !strings.Contains(value, "\n")
	keys := entry.Mode == "keys" || mayUseKeys && f.WantsKeys
	held, read, err = a.write(ctx, f, value, keys, inPlace, entry.Blur)
	if err != nil || !read || f.took(wanted, held, entry) || !mayUseKeys {
		return held, read, err
	}
	if restored, err := f.restoreEditor(ctx); !restored {
		return held, true, err
	}
	return a.write(ctx, f, value, !keys, inPlace, entry.Blur)
}

func (f field) restoreEditor(ctx context.Context) (bool, error) {
	outcome, err := pagejs.RestoreEditor.Call(ctx, f.node, nil)
	return outcome.Restored, err
}

// refusedEdit restores the document, and returns the error that says where it differed from wanted.
func (f field) refusedEdit(ctx context.Context, wanted, held, reason string) error {
	ctx, cancel := restoreContext(ctx)
	defer cancel()
	outcome, err := pagejs.RestoreEditor.Call(ctx, f.node, nil)
	if err != nil {
		outcome.Value = held
	}
	wantedLines, heldLines := strings.Split(wanted, "\n"), strings.Split(held, "\n")
	line := 0
	for line < min(len(wantedLines), len(heldLines)-1) && wantedLines[line] == heldLines[line] {
		line++
	}
	state, hint := "its document is as it was", "Look for a limit or a format that the page states, or a part that is locked."
	if !outcome.Restored {
		state, hint = "its old document could not be put back", "Read the editor before you go on."
	}
	return fault.New(fault.ValueRejected, "%s %s: it made line %d of %d %q; %s",
		f.Label, reason, line+1, len(heldLines), text.Clip(f.shown(heldLines[line]), 120), state).
		WithHint("%s", hint).With("value", f.shown(outcome.Value)).With("restored", outcome.Restored)
}

// paste fills an editor whose document cannot be read. Typed text would be indented and completed.
func (a *Action) paste(ctx context.Context, f field, value string, entry Entry) (string, error) {
	switch {
	case entry.Replace != "":
		return "", fault.New(fault.NotActionable, "%s draws its own text, so its whole document cannot be searched", f.Label).
			WithHint("Use the editor's own search, or give the whole new text without replace.")
	case f.isConfiguredSecret:
		return "", fault.New(fault.NotActionable, "%s draws its own text, and a secret is never pasted", f.Label).
			WithHint("Use keyboard.press with it as target.")
	}
	if err := pagejs.FocusEditor.Run(ctx, f.node, nil); err != nil {
		return "", err
	}
	selection := Chord{modifiers: []string{"ControlOrMeta"}, key: "a"}
	if entry.Append {
		selection.key = "End"
	}
	if err := a.GuardKeys(ctx, f.node, func() error { return a.Press(ctx, selection) }); err != nil {
		return "", err
	}
	before, err := pagejs.DrawnText.Call(ctx, f.node, nil)
	if err == nil && (value != "" || !entry.Append) {
		err = a.GuardKeys(ctx, f.node, func() error {
			if value == "" {
				return a.Press(ctx, Chord{key: "Backspace"})
			}
			return a.Input(ctx, func() error {
				_, err := a.Page.Paste(ctx, browsermgr.ClipboardContent{browsermgr.PlainText: value})
				return err
			})
		})
	}
	if err != nil {
		return "", err
	}
	after, read, err := Peek(ctx, a, f.node, pagejs.DrawnText, nil)
	if err != nil {
		return "", err
	}
	lastLine := strings.TrimSpace(value)
	lastLine = lastLine[strings.LastIndexByte(lastLine, '\n')+1:]
	if read && after == before && !strings.Contains(foldSpace(after), foldSpace(lastLine)) {
		return "", fault.New(fault.NoEffect, "%s shows no change after the text was pasted", f.Label).
			WithHint("It may be read-only, or take only keys: use keyboard.press with it as target.")
	}
	a.Call.Notice("This editor's document is out of reach, so the text was pasted and not read back. " +
		"Whether the editor holds all of it, and what is left of the old text, was not checked.")
	a.noteTaken(f, "")
	return f.shown(value), nil
}
