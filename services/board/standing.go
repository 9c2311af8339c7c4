package board

import (
	"encoding/binary"
	"errors"
	"slices"
)

var errDamaged = errors.New("a stored standing is damaged")

// Standing is one student's part in a generation. The zero Standing is on no board.
type Standing struct {
	School int64
	Scores []int64 // by slot
	Extra  []byte  // the caller's own
}

// Score returns the score in one slot.
func (s Standing) Score(slot int) int64 {
	if slot >= len(s.Scores) {
		return 0
	}
	return s.Scores[slot]
}

// Equal reports whether two standings are the same.
func (s Standing) Equal(other Standing) bool {
	return s.School == other.School && slices.Equal(s.Scores, other.Scores) && slices.Equal(s.Extra, other.Extra)
}

// encode packs a month's campaign into about 50 bytes.
func (s Standing) encode() []byte {
	if s.Scores == nil {
		return nil
	}
	packed := binary.AppendUvarint(make([]byte, 0, len(s.Scores)+len(s.Extra)+8), uint64(s.School))
	for _, score := range s.Scores {
		packed = binary.AppendUvarint(packed, uint64(score))
	}
	return append(packed, s.Extra...)
}

func decodeStanding(packed []byte, slots int) (Standing, error) {
	if len(packed) == 0 {
		return Standing{}, nil
	}
	numbers := make([]int64, 1+slots)
	for i := range numbers {
		number, size := binary.Uvarint(packed)
		if size <= 0 {
			return Standing{}, errDamaged
		}
		numbers[i], packed = int64(number), packed[size:]
	}
	return Standing{School: numbers[0], Scores: numbers[1:], Extra: packed}, nil
}
