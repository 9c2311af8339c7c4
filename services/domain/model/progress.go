package model

// SchoolProgress says how far one school has come.
type SchoolProgress struct {
	ID                            int64
	Name, District                string
	Students, SignedIn, CheckedIn int64
	Classes, Printed              int64 // those that have students, and those of them whose slips were printed
}
