package biff

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/richardlehane/mscfb"

	"daka/services/platform/sheet/internal/foreign"
	"daka/services/platform/sheet/internal/grid"
)

const (
	compoundSignature = "\xD0\xCF\x11\xE0"
	// maxDirectoryBytes is 2,000 streams. mscfb's memory grows with the square of their nesting.
	maxDirectoryBytes = 256 << 10
)

// Begins reports whether a file is a compound file, or the bare records that some exports write.
func Begins(data []byte) bool { return isCompound(data) || isBare(data) }

func isCompound(data []byte) bool { return bytes.HasPrefix(data, []byte(compoundSignature)) }

func isBare(data []byte) bool {
	return len(data) >= headerBytes && order.Uint16(data) == beginRecord && data[3] == 0
}

// recordsIn returns the stream that holds a file's workbook.
func recordsIn(data []byte) ([]byte, error) {
	if !isCompound(data) {
		return data, nil
	}
	source := &meteredReader{Reader: bytes.NewReader(data), left: maxDirectoryBytes}
	compound, err := mscfb.New(source)
	if err != nil {
		return nil, grid.Damaged(err)
	}
	var names []string
	var found *mscfb.File
	for _, file := range compound.File {
		if len(file.Path) > 0 {
			continue // such as a workbook within a Word document
		}
		// A file for both Excel 97 and Excel 95 has both streams.
		if strings.EqualFold(file.Name, "Workbook") || strings.EqualFold(file.Name, "Book") && found == nil {
			found = file
		}
		names = append(names, file.Name)
	}
	if found == nil {
		return nil, foreign.Container(data, names)
	}
	source.left = 2 * len(data)
	return readStream(found, len(data))
}

func readStream(file *mscfb.File, fileBytes int) ([]byte, error) {
	const piece = 32 << 10 // the time of one Read grows with the square of its length
	if file.Size > int64(fileBytes) {
		return nil, grid.Damaged(errors.New("the workbook is larger than its file"))
	}
	stream := make([]byte, file.Size)
	for start := 0; start < len(stream); start += piece {
		if _, err := io.ReadFull(file, stream[start:min(start+piece, len(stream))]); err != nil {
			return nil, grid.Damaged(err)
		}
	}
	return stream, nil
}

// meteredReader fails once it has given a number of bytes.
type meteredReader struct {
	*bytes.Reader
	left int
}

func (r *meteredReader) ReadAt(into []byte, offset int64) (int, error) {
	if r.left -= len(into); r.left < 0 {
		return 0, errors.New("the compound file's tables are too large")
	}
	return r.Reader.ReadAt(into, offset)
}
