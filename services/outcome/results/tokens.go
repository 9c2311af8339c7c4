package results

import (
	"cmp"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/base32"
	"encoding/binary"
	"slices"

	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/platform/problem"
)

// A token is one AES block: a byte each for the board, the grouping and the division, five for the campaign,
// and eight for the member. It is on paper, so these lists only grow at their ends. It doesn't depend on
// the snapshot, and so outlasts a reopening.
var (
	tokenBoards = []rankings.Kind{
		rankings.Students, rankings.Schools, rankings.PerStudent, rankings.Classes, rankings.Participation, rankings.Districts,
		schoolOrganiser, classOrganiser,
	}
	tokenGroupings = []model.Grouping{"", model.ByDistrict, model.ByDivision}
	tokenEncoding  = base32.StdEncoding.WithPadding(base32.NoPadding)
)

func (s *Service) tokenCipher() cipher.Block {
	block, _ := aes.NewCipher(s.Keys.For("certificates")) // the key has a valid length
	return block
}

func (s *Service) honourOf(campaignID int64, placed model.NamedPlacing) CertificateText {
	block := binary.BigEndian.AppendUint64(nil, uint64(campaignID))
	block = binary.BigEndian.AppendUint64(block, uint64(placed.MemberID))
	awardBoard := rankings.ParseAwardBoard(placed.Board)
	block[0], block[1] = byte(slices.Index(tokenBoards, awardBoard.Kind)), byte(slices.Index(tokenGroupings, awardBoard.By))
	if awardBoard.By == model.ByDivision { // a school may win in several
		block[2] = byte(awardBoard.Group)
	}
	s.tokenCipher().Encrypt(block, block)
	return CertificateText{NamedPlacing: placed, Token: tokenEncoding.EncodeToString(block)}
}

// Verified is a certificate as anyone may see it.
type Verified struct {
	CertificateText
	Public rankings.Row
}

// Verify finds what a certificate's token stands for today.
func (s *Service) Verify(ctx context.Context, campaign *model.Campaign, token string) (Verified, error) {
	honour, err := s.honourByToken(ctx, campaign, token)
	if err != nil {
		return Verified{}, err
	}
	view, err := s.Rankings.View(ctx, campaign)
	if err != nil {
		return Verified{}, err
	}
	league, err := view.OverallBoards(ctx)
	if err != nil {
		return Verified{}, err
	}
	return Verified{CertificateText: honour, Public: league.PublicRow(honour.NamedPlacing)}, nil
}

func (s *Service) honourByToken(ctx context.Context, campaign *model.Campaign, token string) (CertificateText, error) {
	unknown := problem.New(problem.NotFound, "certificate_unknown")
	sealed, err := tokenEncoding.DecodeString(token)
	if err != nil || len(sealed) != aes.BlockSize {
		return CertificateText{}, unknown
	}
	block := make([]byte, aes.BlockSize)
	s.tokenCipher().Decrypt(block, sealed)
	board, byDivision := int(block[0]), int(block[1]) == slices.Index(tokenGroupings, model.ByDivision)
	if clear(block[:3]); board >= len(tokenBoards) || int64(binary.BigEndian.Uint64(block)) != campaign.ID {
		return CertificateText{}, unknown
	}
	if !campaign.Final() {
		return CertificateText{}, problem.New(problem.Conflict, "certificate_reopened")
	}
	var honours []CertificateText
	if kind := tokenBoards[board]; kind.Unit() == "" {
		honours, err = s.organisers(ctx, campaign, kind)
	} else {
		honours, err = s.honours(ctx, campaign, kind, int64(binary.BigEndian.Uint64(block[8:])))
	}
	at := slices.IndexFunc(honours, func(honour CertificateText) bool { return honour.Token == tokenEncoding.EncodeToString(sealed) })
	// A student or a class is in only one division, whose number changes if the results are reopened and another is added.
	if unit := tokenBoards[board].Unit(); at < 0 && byDivision && (unit == rankings.Student || unit == rankings.Class) {
		at = slices.IndexFunc(honours, func(honour CertificateText) bool {
			return rankings.ParseAwardBoard(honour.Board).By == model.ByDivision
		})
	}
	if err != nil || at < 0 {
		return CertificateText{}, cmp.Or[error](err, problem.New(problem.NotFound, "certificate_gone"))
	}
	return honours[at], nil
}
