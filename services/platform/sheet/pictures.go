package sheet

import "bytes"

// HoldsPictures reports whether an .xlsx workbook has pictures, which Open passes over. An archive's file names aren't compressed.
func HoldsPictures(file []byte) bool {
	return bytes.HasPrefix(file, []byte("PK")) && bytes.Contains(file, []byte("xl/media/image"))
}
