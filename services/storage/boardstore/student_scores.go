package boardstore

import (
	"bytes"

	"daka/services/domain/scoring"
)

// StudentScores is what a generation holds of one student. The zero value, with nil Scores, is a student who is on no board.
type StudentScores struct {
	School int64
	Scores []int64 // by slot
	Extra  []byte  // opaque here; rankings keeps the student's ledger tail in it
	Class  int64
	Part   string  // names the part of each table that counts the student
	Days   []int64 // by slot
}

// Score returns the score in one slot.
func (s StudentScores) Score(slot int) int64 { return at(s.Scores, slot) }

// Sum returns the score and the days in one slot.
func (s StudentScores) Sum(slot int) scoring.Sum {
	return scoring.Sum{Credits: s.Score(slot), Days: at(s.Days, slot)}
}

// Group returns the student's class.
func (s StudentScores) Group() Group { return Group{School: s.School, Class: s.Class} }

func at(numbers []int64, index int) int64 {
	if index >= len(numbers) {
		return 0
	}
	return numbers[index]
}

// Equal reports whether s and other would be stored as the same bytes.
func (s StudentScores) Equal(other StudentScores) bool {
	return bytes.Equal(s.encode(), other.encode())
}

func (s StudentScores) encode() []byte {
	if s.Scores == nil {
		return nil
	}
	packed := make([]byte, 0, 3*len(s.Scores)+len(s.Part)+len(s.Extra)+12)
	packed = packBytes(Pack(packed, s.School, s.Class), s.Part)
	packed = Pack(Pack(packed, int64(len(s.Scores))), s.Scores...)
	packed = Pack(Pack(packed, int64(len(s.Days))), s.Days...)
	return append(packed, s.Extra...)
}

func decodeStudentScores(packed []byte) (StudentScores, error) {
	if len(packed) == 0 {
		return StudentScores{}, nil
	}
	u := Unpacker{Rest: packed}
	list := func() []int64 {
		numbers := make([]int64, u.Length())
		for i := range numbers {
			numbers[i] = u.Number()
		}
		return numbers
	}
	s := StudentScores{School: u.Number(), Class: u.Number(), Part: string(u.Bytes()), Scores: list(), Days: list()}
	s.Extra = u.Rest
	return s, u.Err
}
