package results

import (
	"cmp"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/base32"
	"encoding/binary"
	"slices"

	"daka/services/access"
	"daka/services/problem"
	"daka/services/rankings"
	"daka/services/sheet"
	"daka/services/spelling"
	"daka/services/store"
)

// maxCertificates keeps one page of certificates within what a browser prints.
const maxCertificates = 1000

// Honour is what one certificate says.
type Honour struct {
	store.Placed
	Token string // the last part of its verification page's address
}

// A token is one AES block of a campaign, a board and a member. It is on paper, so this layout
// never changes. It doesn't depend on the snapshot, and so outlasts a reopening.
var (
	tokenBoards   = []rankings.Kind{rankings.Students, rankings.Schools, rankings.PerStudent}
	tokenEncoding = base32.StdEncoding.WithPadding(base32.NoPadding)
)

func (s *Service) tokenCipher() cipher.Block {
	block, _ := aes.NewCipher(s.Keys.For("certificates")) // the key has a valid length
	return block
}

func (s *Service) honourOf(campaignID int64, placed store.Placed) Honour {
	block := binary.BigEndian.AppendUint64(nil, uint64(campaignID))
	block = binary.BigEndian.AppendUint64(block, uint64(placed.MemberID))
	block[0] = byte(slices.Index(tokenBoards, rankings.Kind(placed.Board)))
	s.tokenCipher().Encrypt(block, block)
	return Honour{placed, tokenEncoding.EncodeToString(block)}
}

func honoured(p store.Placed) bool {
	deleted := rankings.Kind(p.Board) == rankings.Students && p.Name == ""
	return (p.TierID != 0 || p.Finisher) && !deleted
}

// honour returns nil for a member without a certificate.
func (s *Service) honour(ctx context.Context, campaign *store.Campaign, kind rankings.Kind, id int64) (*Honour, error) {
	if !campaign.Final() || campaign.Purged() && kind == rankings.Students {
		return nil, nil
	}
	placed, err := s.DB.PlacedByID(ctx, campaign.ResultsID, string(kind), id)
	if err != nil || !honoured(placed[id]) {
		return nil, err
	}
	return new(s.honourOf(campaign.ID, placed[id])), nil
}

// Certificate returns a student's own certificate.
func (s *Service) Certificate(ctx context.Context, campaign *store.Campaign, student store.Student) (Honour, error) {
	honour, err := s.honour(ctx, campaign, rankings.Students, student.ID)
	if honour == nil {
		return Honour{}, cmp.Or[error](err, problem.New(problem.NotFound, "certificate_none"))
	}
	return *honour, nil
}

// Verify finds what a certificate's token stands for today.
func (s *Service) Verify(ctx context.Context, campaign *store.Campaign, token string) (Honour, error) {
	unknown := problem.New(problem.NotFound, "certificate_unknown")
	block, err := tokenEncoding.DecodeString(token)
	if err != nil || len(block) != aes.BlockSize {
		return Honour{}, unknown
	}
	s.tokenCipher().Decrypt(block, block)
	board := int(block[0])
	if block[0] = 0; board >= len(tokenBoards) || int64(binary.BigEndian.Uint64(block)) != campaign.ID {
		return Honour{}, unknown
	}
	if !campaign.Final() {
		return Honour{}, problem.New(problem.Conflict, "certificate_reopened")
	}
	honour, err := s.honour(ctx, campaign, tokenBoards[board], int64(binary.BigEndian.Uint64(block[8:])))
	if honour == nil {
		return Honour{}, cmp.Or[error](err, problem.New(problem.NotFound, "certificate_gone"))
	}
	return *honour, nil
}

// eachHonour visits the honours in the actor's scope, of one school or with 0 of all, and audits that.
func (s *Service) eachHonour(
	ctx context.Context, actor access.Actor, campaign *store.Campaign, schoolID int64, action string, visit func(Honour) error,
) error {
	scope, err := actor.Require(access.Teacher, campaign.ID)
	if err != nil {
		return err
	}
	var school store.School
	if schoolID = cmp.Or(schoolID, scope.SchoolID); schoolID != 0 {
		if school, err = actor.School(ctx, s.DB.Queries, access.Teacher, campaign.ID, schoolID); err != nil {
			return err
		}
	}
	if !campaign.Final() {
		return errNotFinal()
	}
	if err := s.DB.Audit(ctx, actor.Did(s.Now(), action, campaign.ID, school.Name)); err != nil {
		return err
	}
	return s.Imports.Snapshot(ctx, func(q store.Queries) error {
		return q.EachHonoured(ctx, campaign.ResultsID, schoolID, func(p store.Placed) error {
			if !honoured(p) || !scope.Holds(p.SchoolID, p.Class) {
				return nil
			}
			return visit(s.honourOf(campaign.ID, p))
		})
	})
}

// Certificates lists a school's certificates, or with a class that class's.
func (s *Service) Certificates(
	ctx context.Context, actor access.Actor, campaign *store.Campaign, schoolID int64, class string,
) (honours []Honour, err error) {
	_, scope := actor.In(campaign.ID)
	classes, err := s.DB.Classes(ctx, cmp.Or(schoolID, scope.SchoolID))
	if err != nil {
		return nil, err
	}
	if found, known := classes.Follow(class); known && class != "" {
		class = found.Label
	}
	err = s.eachHonour(ctx, actor, campaign, schoolID, "export_certificates", func(honour Honour) error {
		if class == "" || spelling.Same(honour.Class, class) {
			honours = append(honours, honour)
		}
		if len(honours) > maxCertificates {
			return problem.New(problem.Invalid, "certificates_too_many", "Max", maxCertificates)
		}
		return nil
	})
	spelling.SortClasses(honours, func(honour Honour) spelling.Class {
		if found, known := classes.Find(honour.Class); known {
			return found.Order()
		}
		return spelling.ParseClass(honour.Class)
	})
	slices.SortStableFunc(honours, func(a, b Honour) int { return cmp.Compare(a.SchoolID, b.SchoolID) })
	return honours, err
}

// Export writes the winners and finishers of one school, or with 0 of all in the actor's scope.
func (s *Service) Export(ctx context.Context, actor access.Actor, campaign *store.Campaign, schoolID int64, out sheet.Writer) error {
	out.Row("school", "class", "student_no", "name", "board", "award", "rank", "score", "days", "finisher")
	return s.eachHonour(ctx, actor, campaign, schoolID, "export_winners", func(h Honour) error {
		var rank, days, finisher any = "", "", ""
		if h.Rank > 0 {
			rank = h.Rank
		}
		kind := rankings.Kind(h.Board)
		if kind == rankings.Students {
			days = h.Days
		}
		if h.Finisher {
			finisher = "yes"
		}
		out.Row(h.School, h.Class, h.Number, h.Name, h.Board, h.Award, rank, kind.Credits(h.Score), days, finisher)
		return nil
	})
}
