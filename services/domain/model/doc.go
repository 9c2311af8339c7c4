// Package model has the types that the whole program shares, with their pure methods. It holds no SQL and does no I/O.
// Start with Campaign, Student and Entry.
//
// An int64 field whose name ends in At is a Unix time in milliseconds. There, 0 means that the event hasn't happened,
// unless the field's comment says otherwise. A civil.Day is a date in the campaign's time zone.
package model
