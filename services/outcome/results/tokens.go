package results

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/base32"
	"encoding/binary"
	"fmt"
	"slices"

	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/platform/problem"
)

// A certificate's token is one AES block: a byte each for the board, the grouping and the division, five for the campaign, and eight for
// the member. Tokens are printed, so only ever append to these lists. A token doesn't depend on the snapshot, and so stays valid when
// results are reopened.
var (
	tokenBoards = []rankings.Kind{
		rankings.Students, rankings.Schools, rankings.PerStudent, rankings.Classes, rankings.Participation, rankings.Districts,
		schoolOrganiser, classOrganiser, coordinator, teacher,
	}
	tokenGroupings = []model.Grouping{"", model.ByDistrict, model.ByDivision, rankings.ByDays, rankings.ByJudges}
	tokenEncoding  = base32.StdEncoding.WithPadding(base32.NoPadding)
)

func (s *Service) tokenCipher() cipher.Block {
	block, _ := aes.NewCipher(s.Keys.For("certificates")) // the key has a valid length
	return block
}

func (s *Service) certificateFor(campaign *model.Campaign, placed model.NamedPlacing) CertificateText {
	awardBoard, member := rankings.ParseAwardBoard(placed.Board), placed.MemberID
	if awardBoard.Kind == rankings.Districts {
		member = campaign.CertifiedDistricts.Number(placed.District, member)
	}
	block := binary.BigEndian.AppendUint64(nil, uint64(campaign.ID))
	block = binary.BigEndian.AppendUint64(block, uint64(member))
	block[0], block[1] = byte(slices.Index(tokenBoards, awardBoard.Kind)), byte(slices.Index(tokenGroupings, awardBoard.By))
	// One holder may win in several divisions, or several of the judges' awards.
	switch awardBoard.By {
	case model.ByDivision:
		block[2] = byte(campaign.CertifiedDivisions.With(campaign.Divisions).Number(campaign.Divisions.Name(int(awardBoard.Group))))
	case rankings.ByJudges:
		block[2] = byte(awardBoard.Group)
	}
	group := block[2]
	if awardBoard.By == model.ByDivision && inOneDivision(awardBoard.Kind) {
		group = 0
	}
	serial := s.serial(campaign.ID, block[0], block[1], group, member)
	s.tokenCipher().Encrypt(block, block)
	return CertificateText{NamedPlacing: placed, Token: tokenEncoding.EncodeToString(block), Serial: serial}
}

// inOneDivision reports whether a kind's members are each in only one division, which can change while results are reopened.
func inOneDivision(kind rankings.Kind) bool {
	return kind.Unit() == rankings.Student || kind.Unit() == rankings.Class
}

// Verified is a certificate as anyone may see it.
type Verified struct {
	CertificateText
	Public        rankings.Row
	SmallDistrict bool // the district is too small to be named
}

// Verify returns the certificate that a token currently refers to.
func (s *Service) Verify(ctx context.Context, campaign *model.Campaign, token string) (Verified, error) {
	certificate, err := s.certificateByToken(ctx, campaign, token)
	if err != nil {
		return Verified{}, err
	}
	view, err := s.Rankings.View(ctx, campaign)
	if err != nil {
		return Verified{}, err
	}
	boards, err := view.OverallBoards(ctx)
	if err != nil {
		return Verified{}, err
	}
	if !rankings.ParseAwardBoard(certificate.Board).Kind.Public(campaign) {
		certificate.Rank = 0
	}
	return Verified{
		CertificateText: certificate, Public: boards.PublicRow(certificate.NamedPlacing),
		SmallDistrict: boards.WithholdsDistrict(certificate.District),
	}, nil
}

func (s *Service) certificateByToken(ctx context.Context, campaign *model.Campaign, token string) (CertificateText, error) {
	unknown := problem.New(problem.NotFound, "certificate_unknown")
	encrypted, err := tokenEncoding.DecodeString(token)
	if err != nil || len(encrypted) != aes.BlockSize {
		return CertificateText{}, unknown
	}
	block := make([]byte, aes.BlockSize)
	s.tokenCipher().Decrypt(block, encrypted)
	board := int(block[0])
	byDivision := int(block[1]) == slices.Index(tokenGroupings, model.ByDivision)
	clear(block[:3])
	if board >= len(tokenBoards) || int64(binary.BigEndian.Uint64(block)) != campaign.ID {
		return CertificateText{}, unknown
	}
	if !campaign.Final() {
		return CertificateText{}, problem.New(problem.Conflict, "certificate_reopened")
	}
	var certificates []CertificateText
	kind, memberID := tokenBoards[board], int64(binary.BigEndian.Uint64(block[8:]))
	switch {
	case organised[kind] != "":
		certificates, err = s.printedForOrganiser(ctx, campaign, kind, memberID)
	case kind == rankings.Districts:
		certificates, err = s.certificatesOfDistrict(ctx, campaign, memberID)
	default:
		certificates, err = s.certificatesOf(ctx, campaign, kind, memberID)
	}
	if err != nil {
		return CertificateText{}, err
	}
	at := slices.IndexFunc(certificates, func(certificate CertificateText) bool {
		return certificate.Token == tokenEncoding.EncodeToString(encrypted)
	})
	if at < 0 && byDivision && inOneDivision(kind) { // any division's award matches
		at = slices.IndexFunc(certificates, func(certificate CertificateText) bool {
			return rankings.ParseAwardBoard(certificate.Board).By == model.ByDivision
		})
	}
	if at < 0 {
		return CertificateText{}, problem.New(problem.NotFound, "certificate_gone")
	}
	return certificates[at], nil
}

func (s *Service) certificatesOfDistrict(ctx context.Context, campaign *model.Campaign, number int64) ([]CertificateText, error) {
	schools, err := s.DB.Schools(ctx, campaign.ID)
	if err != nil {
		return nil, fmt.Errorf("loading the schools: %w", err)
	}
	_, firstSchools := campaign.CertifiedDistricts.With(schools)
	return s.certificatesOf(ctx, campaign, rankings.Districts, firstSchools[number])
}
