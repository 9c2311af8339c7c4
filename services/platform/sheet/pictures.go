package sheet

import "bytes"

// HoldsPictures reports whether a workbook has pictures, which Open passes over. An .xlsx file doesn't compress the names of its parts,
// and an .xls file holds PNG and JPEG pictures as they are.
func HoldsPictures(file []byte) bool {
	has := func(text string) bool { return bytes.Contains(file, []byte(text)) }
	if bytes.HasPrefix(file, []byte("PK")) {
		return has("xl/media/image")
	}
	return has("\x89PNG\r\n\x1a\n") || has("\xff\xd8\xff\xe0\x00\x10JFIF") || has("Exif\x00\x00")
}
