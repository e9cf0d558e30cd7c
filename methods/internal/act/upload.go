package act

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"browserd/browsermgr"
	"browserd/internal/fault"
	"browserd/internal/filestore"
)

const (
	// chooserTimeout is how long after a click a chooser may open.
	chooserTimeout = time.Second
	// pickerValidity ends the stand-in for showOpenFilePicker if the upload is cut short.
	pickerValidity = 10 * time.Second
)

// Upload gives files to an element: to its file input, else to the chooser that a click on it opens,
// else by a drop. It returns them as the page saw them.
func (a *Action) Upload(ctx context.Context, node browsermgr.Node, loan *filestore.Loan) ([]browsermgr.HeldFile, error) {
	var input int
	if err := node.Call(ctx, "fileInput", map[string]int{"count": len(loan.Paths)}, &input); err != nil {
		return nil, err
	}
	var receipt *browsermgr.Receipt
	var err error
	if input == 0 {
		receipt, err = a.chooseOrDrop(ctx, node, loan.Paths)
	} else if err = a.interrupted(node.With(input).SetFiles(ctx, loan.Paths)); err == nil {
		_, err = a.Peek(ctx, node.With(0), "receipt", nil, &receipt)
	}
	if err != nil {
		return nil, err
	}
	return a.verify(receipt, loan.Files)
}

func (a *Action) verify(receipt *browsermgr.Receipt, sent []filestore.File) (held []browsermgr.HeldFile, err error) {
	if receipt == nil {
		a.Call.Notice("The page answered the files by leaving or with a dialog, so they are listed as they were sent.")
		for _, file := range sent {
			held = append(held, browsermgr.HeldFile{Name: file.Name, Size: file.Size})
		}
		return held, nil
	}
	if !slices.EqualFunc(receipt.Given, sent, func(seen browsermgr.HeldFile, file filestore.File) bool { return seen.Size == file.Size }) {
		return nil, fault.New(fault.ValueRejected, "the page did not get the files as they were sent").With("files", receipt.Held).
			WithHint("The page may have refused them. A browser at browser_endpoint must be able to read state_dir.")
	}
	if len(receipt.Held) == 0 {
		a.Call.Notice("The page emptied its input on getting the files, as pages do both to take and to refuse them. See changes for which.")
		return receipt.Given, nil
	}
	return receipt.Held, nil
}

func (a *Action) chooseOrDrop(ctx context.Context, node browsermgr.Node, paths []string) (*browsermgr.Receipt, error) {
	document := node.With(0)
	if err := document.Call(ctx, "armPicker", map[string]int64{"validFor": pickerValidity.Milliseconds()}, nil); err != nil {
		return nil, err
	}
	chooser, err := a.Page.CatchChooser(ctx, chooserTimeout, func() error { return a.press(ctx, node, Press{}) })
	_, _ = a.Peek(ctx, document, "armPicker", map[string]int64{"validFor": 0}, nil) // It lapses by itself otherwise.
	if err != nil {
		return nil, err
	}
	if chooser != nil {
		receipt, err := chooser.Choose(ctx, paths)
		return receipt, a.interrupted(err)
	}
	var carrier int
	name := rand.Text()
	stayed, err := a.Peek(ctx, node, "carrier", map[string]string{"name": name}, &carrier)
	if err != nil {
		return nil, err
	}
	var taken []browsermgr.HeldFile
	if stayed {
		if err := node.With(carrier).SetFiles(ctx, paths); err != nil {
			return nil, err
		}
		if taken, err = node.DropFiles(ctx, name); err != nil {
			return nil, a.interrupted(err)
		}
	}
	if len(taken) == 0 {
		return nil, fault.New(fault.NoEffect, "the element took no files: it has no file input, a click on it opened no chooser, and it ignored a drop").
			WithHint(`It was clicked, so take a snapshot. Then aim at what opens the chooser, or at the target "input[type=file]", which may be hidden.`)
	}
	return &browsermgr.Receipt{Given: taken, Held: taken}, nil
}
