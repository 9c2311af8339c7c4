// Package model has the types that the whole program shares, with their pure methods. It holds no SQL and does no I/O.
// Fields that end in At are Unix times in milliseconds, with 0 for never, unless their type says otherwise.
package model
