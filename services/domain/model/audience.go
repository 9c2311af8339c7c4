package model

// Audience says who sees one kind of board.
type Audience string

// The audiences.
const (
	BoardPublic   Audience = "public"
	BoardInSchool Audience = "school" // a school's signed-in families and staff see their own part of it
	BoardOff      Audience = "off"
)

// Audiences holds the audience of each kind of board. The methods of rankings.Kind apply them.
type Audiences struct {
	Students, Classes, Schools, PerStudent, Participation, Districts Audience
}
