package grid

import "daka/services/platform/sheet/internal/numfmt"

// Format returns the format of a code, which it parses only once.
func (b *Book) Format(code string) numfmt.Format { return *b.format(code) }

func (b *Book) format(code string) *numfmt.Format {
	const parsedBytesPerByte = 128
	format, ok := b.formats[code]
	if !ok {
		if format = new(numfmt.Format); b.ReserveEntry(parsedBytesPerByte * len(code)) {
			*format = numfmt.Parse(code)
			b.formats[code] = format
		}
	}
	return format
}

// DefineFormat gives a code to an id, for the styles that are added after it.
func (b *Book) DefineFormat(id int, code string) {
	if code != "" && b.ReserveEntry(0) {
		b.defined[id] = b.format(code)
	}
}

// AddStyle adds to the styles that cells name by their index.
func (b *Book) AddStyle(formatID int) {
	format, ok := b.defined[formatID]
	if !ok {
		format = b.format(numfmt.BuiltIn(formatID))
	}
	if b.ReserveEntry(0) {
		b.styles = append(b.styles, format)
	}
}

// Style returns a style's format, or General if there is no such style.
func (b *Book) Style(index int) numfmt.Format {
	if index < 0 || index >= len(b.styles) {
		return numfmt.Format{}
	}
	return *b.styles[index]
}
