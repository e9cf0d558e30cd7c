package filestore

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"browserd/internal/fault"
)

const (
	loansFolder = "loans"
	maxLoans    = 500
	// defaultLoanTime stands in for a file_ttl of 0.
	defaultLoanTime = 24 * time.Hour
)

// Loan is private copies of files, under their own names, for the browser to read.
// The browser reads them when a form is sent, so they stay for file_ttl. An owner's loans
// may take max_store_bytes beside the stored files; past that the oldest are removed.
type Loan struct {
	Paths []string
	Files []File

	store         *Store
	owner, folder string
	size          int64
}

// NewLoan returns a loan with no files.
func (s *Store) NewLoan(owner string) *Loan {
	return &Loan{store: s, owner: owner, folder: filepath.Join(s.folder(owner), loansFolder, randomName(""))}
}

// AddStored adds one of the owner's files. It takes no room where the disk has hard links.
func (l *Loan) AddStored(id string) error {
	content, file, err := l.store.Open(l.owner, id)
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	return l.add(file.Name, content, func(path string) bool { return os.Link(content.Name(), path) == nil })
}

// AddCopy adds a copy of an open file.
func (l *Loan) AddCopy(name string, content *os.File) error {
	return l.add(CleanName(name), content, func(string) bool { return false })
}

func (l *Loan) add(name string, content *os.File, link func(path string) bool) error {
	info, err := content.Stat()
	if err != nil {
		return diskError(err)
	}
	if info.Size() > l.store.maxFileBytes {
		return l.store.overSize()
	}
	if l.size += info.Size(); l.size > l.store.maxStoreBytes {
		return fault.New(fault.TooLarge, "the files together are larger than max_store_bytes, which is %d", l.store.maxStoreBytes).WithHint("Upload fewer at a time.")
	}
	name = nameOnDisk(name)
	path := filepath.Join(l.folder, strconv.Itoa(len(l.Paths)), name) // A folder each, since names may repeat.
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return diskError(err)
	}
	size := info.Size()
	if !link(path) {
		if size, err = copyTo(path, io.LimitReader(content, size)); err != nil {
			return diskError(err)
		}
	}
	l.Paths, l.Files = append(l.Paths, path), append(l.Files, File{Name: name, Size: size})
	return nil
}

func copyTo(path string, content io.Reader) (int64, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return 0, err
	}
	size, err := io.Copy(file, content)
	return size, cmp.Or(err, file.Close())
}

var reservedOnWindows = strings.NewReplacer("<", "_", ">", "_", ":", "_", `"`, "_", "|", "_", "?", "_", "*", "_")

// nameOnDisk is a clean name as this system can hold it.
func nameOnDisk(name string) string {
	if runtime.GOOS == "windows" {
		name = strings.TrimRight(reservedOnWindows.Replace(name), ". ")
	}
	if !filepath.IsLocal(name) {
		return "_" + name
	}
	return name
}

// Keep makes room for the loan among the owner's earlier ones.
func (l *Loan) Keep() { l.store.recallLoans(l.store.folder(l.owner)) }

// Discard removes a loan that the browser was not given.
func (l *Loan) Discard() { _ = os.RemoveAll(l.folder) }

// recallLoans removes the loans that are too old, or that newer ones leave no room for.
func (s *Store) recallLoans(folder string) {
	folder = filepath.Join(folder, loansFolder)
	entries, _ := os.ReadDir(folder) // An owner may never have had one.
	var loans []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			loans = append(loans, info)
		}
	}
	slices.SortFunc(loans, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for newer, loan := range loans {
		path := filepath.Join(folder, loan.Name())
		size += sizeBelow(path)
		if newer >= maxLoans || size > s.maxStoreBytes || time.Since(loan.ModTime()) > cmp.Or(s.ttl, defaultLoanTime) {
			_ = os.RemoveAll(path)
		}
	}
}

func sizeBelow(folder string) (size int64) {
	_ = filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			size += info.Size()
		}
		return nil
	})
	return size
}
