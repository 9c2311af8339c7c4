package model

// Draw is one drawing of lots.
type Draw struct {
	ID          int64
	FixedAt     int64
	Hash        string // of the list of candidates
	Source      string // names the public value
	KnownAt     int64  // when that value becomes known
	Seed        string // the value; empty until then
	WithdrawnAt int64
}
