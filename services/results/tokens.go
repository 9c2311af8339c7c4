package results

import (
	"cmp"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/base32"
	"encoding/binary"
	"slices"

	"daka/services/problem"
	"daka/services/rankings"
	"daka/services/store"
)

// A token is one AES block: a byte each for the board, the grouping and the division, five for the campaign,
// and eight for the member. It is on paper, so these lists only grow at their ends. It doesn't depend on
// the snapshot, and so outlasts a reopening.
var (
	tokenBoards = []rankings.Kind{
		rankings.Students, rankings.Schools, rankings.PerStudent, rankings.Classes, rankings.Participation, rankings.Districts,
		schoolOrganiser, classOrganiser,
	}
	tokenGroupings = []store.Grouping{"", store.ByDistrict, store.ByDivision}
	tokenEncoding  = base32.StdEncoding.WithPadding(base32.NoPadding)
)

func (s *Service) tokenCipher() cipher.Block {
	block, _ := aes.NewCipher(s.Keys.For("certificates")) // the key has a valid length
	return block
}

func (s *Service) honourOf(campaignID int64, placed store.Placed) Honour {
	block := binary.BigEndian.AppendUint64(nil, uint64(campaignID))
	block = binary.BigEndian.AppendUint64(block, uint64(placed.MemberID))
	arena := rankings.ArenaOf(placed.Board)
	block[0], block[1] = byte(slices.Index(tokenBoards, arena.Kind)), byte(slices.Index(tokenGroupings, arena.By))
	if arena.By == store.ByDivision { // a school may win in several
		block[2] = byte(arena.Group)
	}
	s.tokenCipher().Encrypt(block, block)
	return Honour{placed, tokenEncoding.EncodeToString(block)}
}

// Verified is a certificate as anyone may see it.
type Verified struct {
	Honour
	Public rankings.Row
}

// Verify finds what a certificate's token stands for today.
func (s *Service) Verify(ctx context.Context, campaign *store.Campaign, token string) (Verified, error) {
	honour, err := s.honourByToken(ctx, campaign, token)
	if err != nil {
		return Verified{}, err
	}
	view, err := s.Rankings.View(ctx, campaign)
	if err != nil {
		return Verified{}, err
	}
	league, err := view.League(ctx)
	if err != nil {
		return Verified{}, err
	}
	return Verified{Honour: honour, Public: league.PublicRow(honour.Placed)}, nil
}

func (s *Service) honourByToken(ctx context.Context, campaign *store.Campaign, token string) (Honour, error) {
	unknown := problem.New(problem.NotFound, "certificate_unknown")
	sealed, err := tokenEncoding.DecodeString(token)
	if err != nil || len(sealed) != aes.BlockSize {
		return Honour{}, unknown
	}
	block := make([]byte, aes.BlockSize)
	s.tokenCipher().Decrypt(block, sealed)
	board, byDivision := int(block[0]), int(block[1]) == slices.Index(tokenGroupings, store.ByDivision)
	if clear(block[:3]); board >= len(tokenBoards) || int64(binary.BigEndian.Uint64(block)) != campaign.ID {
		return Honour{}, unknown
	}
	if !campaign.Final() {
		return Honour{}, problem.New(problem.Conflict, "certificate_reopened")
	}
	var honours []Honour
	if kind := tokenBoards[board]; kind.Unit() == "" {
		honours, err = s.organisers(ctx, campaign, kind)
	} else {
		honours, err = s.honours(ctx, campaign, kind, int64(binary.BigEndian.Uint64(block[8:])))
	}
	at := slices.IndexFunc(honours, func(honour Honour) bool { return honour.Token == tokenEncoding.EncodeToString(sealed) })
	// A student or a class is in only one division, whose number changes if the results are reopened and another is added.
	if unit := tokenBoards[board].Unit(); at < 0 && byDivision && (unit == rankings.Student || unit == rankings.Class) {
		at = slices.IndexFunc(honours, func(honour Honour) bool { return rankings.ArenaOf(honour.Board).By == store.ByDivision })
	}
	if err != nil || at < 0 {
		return Honour{}, cmp.Or[error](err, problem.New(problem.NotFound, "certificate_gone"))
	}
	return honours[at], nil
}
