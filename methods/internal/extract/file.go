package extract

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strings"

	"browserd/internal/filestore"
	"browserd/internal/syncx"
	"browserd/methods/internal/scope"
)

// utf8Mark makes a spreadsheet read a CSV file as UTF-8.
const utf8Mark = "\ufeff"

var (
	plainNumber  = regexp.MustCompile(`^-(\d+([., ]\d+)*|\.\d+)([eE][+-]?\d+)?%?$`)
	errAbandoned = errors.New("the file was abandoned")
)

// file streams records into the file store.
type file struct {
	pipe   *io.PipeWriter
	buffer *bufio.Writer
	stored <-chan syncx.Result[filestore.File]
	csv    bool
	// columns is how many the header of a CSV file has, and room how many more bytes the store takes.
	columns int
	room    int64
}

func createFile(s *scope.Scope, format string, columns []string) *file {
	reader, writer := io.Pipe()
	f := &file{pipe: writer, buffer: bufio.NewWriter(writer), csv: format == "csv", columns: len(columns), room: s.Config.MaxFileBytes}
	f.stored = syncx.Go(func() (stored filestore.File, err error) {
		defer func() { _ = reader.CloseWithError(err) }()
		return s.Files.Put(s.Call.Caller.Owner, "records."+format, reader)
	})
	if f.csv {
		header := append([]byte(utf8Mark), csvLine(columns)...)
		f.room -= int64(len(header))
		_, _ = f.buffer.Write(header) // The buffer keeps an error for the next write.
	}
	return f
}

// write adds a record, which is given both as values and as JSON. It returns errFull if the file cannot take it.
func (f *file) write(values []*string, object []byte) error {
	line := append(bytes.Clone(object), '\n')
	if f.csv {
		cells := make([]string, max(len(values), f.columns))
		for i, value := range values {
			if value != nil {
				cells[i] = *value
			}
		}
		line = csvLine(cells)
	}
	if f.room -= int64(len(line)); f.room < 0 {
		return errFull
	}
	_, err := f.buffer.Write(line)
	return err
}

func (f *file) store() (id string, err error) {
	_ = f.pipe.CloseWithError(f.buffer.Flush())
	end := <-f.stored
	return end.Value.ID, end.Err
}

// abandon does nothing to a file that is stored.
func (f *file) abandon() { _ = f.pipe.CloseWithError(errAbandoned) }

func csvLine(cells []string) []byte {
	if len(cells) == 1 && cells[0] == "" {
		return []byte("\"\"\r\n") // Readers skip an empty line.
	}
	guarded := make([]string, len(cells))
	for i, cell := range cells {
		guarded[i] = asText(cell)
	}
	var line bytes.Buffer
	writer := csv.NewWriter(&line)
	writer.UseCRLF = true
	_ = writer.WriteAll([][]string{guarded}) // Memory takes all that is written to it.
	return line.Bytes()
}

// asText puts an apostrophe before what a spreadsheet would take for a formula.
func asText(cell string) string {
	trimmed := strings.TrimLeft(cell, " ")
	if trimmed != "" && strings.ContainsRune("=+-@\t\r\n＝＋－＠", []rune(trimmed)[0]) && !plainNumber.MatchString(trimmed) {
		return "'" + cell
	}
	return cell
}
