package filestore

import (
	"io"
	"os"
)

// Incoming is the room taken by a file that another program is still writing, outside the store.
// It counts against the owner's quota in this process until it is released.
type Incoming struct {
	store  *Store
	folder string
	size   int64
}

// Expect returns an Incoming that takes no room yet. The caller must release it.
func (s *Store) Expect(owner string) *Incoming { return &Incoming{store: s, folder: s.folder(owner)} }

// Grow takes room for the file's new size. If that does not fit, it gives up all its room in the
// same step, so that files which are too large only together are not all refused.
func (in *Incoming) Grow(size int64) error {
	s := in.store
	used := s.tally(in.folder)
	s.mu.Lock()
	defer s.mu.Unlock()
	used.incoming = s.incoming[in.folder] - in.size
	err := s.fits(used, size)
	if err != nil {
		size = 0
	}
	in.resize(size)
	return err
}

// Release gives the room up. It must come before the file is moved into the store.
func (in *Incoming) Release() {
	in.store.mu.Lock()
	defer in.store.mu.Unlock()
	in.resize(0)
}

// resize needs the store's lock.
func (in *Incoming) resize(size int64) {
	incoming := in.store.incoming
	if incoming[in.folder] += size - in.size; incoming[in.folder] == 0 {
		delete(incoming, in.folder)
	}
	in.size = size
}

func (s *Store) incomingBytes(folder string) int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.incoming[folder]
}

// ProbeDisk returns why a file in dir could not grow to that size, or nil if it could. It finds
// out by writing one, since quotas and faults do not show in a disk's free space.
func (s *Store) ProbeDisk(dir string, size int64) error {
	s.probing.Lock()
	defer s.probing.Unlock()
	file, err := os.CreateTemp(dir, "probe")
	if err != nil {
		return diskError(err)
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = io.CopyN(file, filler{}, max(min(size, s.maxFileBytes), 1))
	if failed := file.Close(); err == nil {
		err = failed
	}
	if err != nil {
		return diskError(err)
	}
	return nil
}

// filler is an endless stream whose content does not matter.
type filler struct{}

func (filler) Read(buffer []byte) (int, error) { return len(buffer), nil }
