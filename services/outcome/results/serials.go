package results

import (
	"context"
	"crypto/aes"
	"encoding/binary"
	"fmt"

	"daka/services/domain/model"
	"daka/services/storage/store"
)

// serialAlphabet is Crockford's base 32, which leaves out I, L, O and U.
const serialAlphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"

// serial returns a certificate's serial number, such as 7KQ2-M90D-XH4T. Serial numbers are printed, so this must never change.
//
// The 60 bits that identify a certificate in its campaign (5 for the board, 3 for the grouping, 8 for the group and 44 for the member)
// pass through a keyed Feistel network. That is a permutation, so no two certificates share a number, and none tells anything of another.
func (s *Service) serial(campaignID int64, board, grouping, group byte, memberID int64) string {
	const (
		halfBits, rounds = 30, 8
		half             = 1<<halfBits - 1
	)
	identity := uint64(board&31)<<55 | uint64(grouping&7)<<52 | uint64(group)<<44 | uint64(memberID)&(1<<44-1)
	cipher, _ := aes.NewCipher(s.Keys.For("certificate serials")) // the key has a valid length
	left, right := uint32(identity>>halfBits), uint32(identity&half)
	block := make([]byte, aes.BlockSize)
	for round := range uint32(rounds) {
		binary.BigEndian.PutUint64(block, uint64(campaignID))
		binary.BigEndian.PutUint32(block[8:], round)
		binary.BigEndian.PutUint32(block[12:], right)
		cipher.Encrypt(block, block)
		left, right = right, left^binary.BigEndian.Uint32(block)&half
	}
	var text []byte
	for bits, i := uint64(left)<<halfBits|uint64(right), 0; i < 12; bits, i = bits>>5, i+1 {
		if i > 0 && i%4 == 0 {
			text = append(text, '-')
		}
		text = append(text, serialAlphabet[bits&31])
	}
	return string(text)
}

// reserveSerials notes the numbers that printed certificates have for divisions, districts and the judges' awards, so that none
// passes to another while results are reopened.
func reserveSerials(ctx context.Context, q store.Queries, campaign *model.Campaign) error {
	schools, err := q.Schools(ctx, campaign.ID)
	if err != nil {
		return fmt.Errorf("loading the schools: %w", err)
	}
	tiers, err := q.Tiers(ctx, campaign.ID)
	if err != nil {
		return fmt.Errorf("loading the tiers: %w", err)
	}
	campaign.CertifiedDivisions = campaign.CertifiedDivisions.With(campaign.Divisions)
	campaign.CertifiedDistricts, _ = campaign.CertifiedDistricts.With(schools)
	for _, tier := range tiers {
		if tier.Measure == model.ByJudges {
			campaign.CertifiedAwards = max(campaign.CertifiedAwards, tier.Bound)
		}
	}
	return nil
}
