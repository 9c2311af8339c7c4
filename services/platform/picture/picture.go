// Package picture checks the pictures that staff upload, and makes them fit for phones.
package picture

// Change is what to do with a stored picture. The zero value leaves it as it is.
type Change struct {
	File   []byte
	Remove bool
}

// Wanted reports whether there is anything to store or remove.
func (c Change) Wanted() bool { return len(c.File) > 0 || c.Remove }
