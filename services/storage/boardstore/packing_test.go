package boardstore

import (
	"encoding/hex"
	"testing"

	"daka/services/domain/scoring"
	"daka/services/testkit/testenv"
)

func TestThePartsOfFinalResultsKeepTheirFormat(t *testing.T) {
	const stored = "020a3120e58cba" + "1e" + "020e28" + "022802" + "0204062804" + "02280402"
	want := Parts{"1 区": {
		Leaders: []Member{{7, 20}}, Holders: map[int64]int64{20: 1},
		Groups: map[Group]scoring.Sum{{2, 3}: {Credits: 20, Days: 2}}, Ties: map[Tie]int64{{20, 2}: 1},
	}}
	f, packed := fixture{T: t}, want.Encode()
	f.same("bytes", hex.EncodeToString(packed), stored)
	got, err := DecodeParts(packed)
	testenv.Must(t, err)
	f.same("parts", got, want)
	for end := range packed {
		_, err = DecodeParts(packed[:end])
		f.fails("cut short", err, ErrDamaged)
	}
}
