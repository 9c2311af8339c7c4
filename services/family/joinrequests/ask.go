package joinrequests

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/domain/scoring"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Way is how a family came to ask: by a class's link, or else by choosing a school on the front page.
type Way struct {
	Link     ClassLink `json:"link,omitzero"`
	SchoolID int64     `json:"school,omitempty"`
}

// FromFrontPage reports whether the family came without a link.
func (w Way) FromFrontPage() bool { return w.Link == ClassLink{} }

// Destination is where a Way leads. From the front page it has no Class, which the family must give.
type Destination struct {
	School model.School
	Class  string
}

// Destination checks that families can ask in this way now. A draft's link passes, so that it can say when the draft opens.
func (s *Service) Destination(ctx context.Context, campaign *model.Campaign, way Way) (Destination, error) {
	return s.destination(ctx, s.DB.Queries, campaign, way)
}

func (s *Service) destination(ctx context.Context, q store.Queries, campaign *model.Campaign, way Way) (Destination, error) {
	if way.FromFrontPage() {
		return s.chosenSchool(ctx, q, campaign, way.SchoolID)
	}
	unknown := problem.New(problem.NotFound, "class_link_unknown")
	class, err := q.LinkedClass(ctx, way.Link.ClassID)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return Destination{}, fmt.Errorf("following the link: %w", err)
	}
	if subtle.ConstantTimeCompare([]byte(way.Link.Token), []byte(s.token(way.Link.ClassID, class.Version))) != 1 || err != nil {
		return Destination{}, unknown
	}
	school, err := q.School(ctx, class.SchoolID)
	if err != nil {
		return Destination{}, fmt.Errorf("loading the school: %w", err)
	}
	if school.CampaignID != campaign.ID {
		return Destination{}, unknown
	}
	return Destination{School: school, Class: class.Label}, s.refuseIfEnded(campaign)
}

func (s *Service) refuseIfEnded(campaign *model.Campaign) error {
	if !campaign.Draft && (campaign.PhaseAt(s.Now()) == scoring.Ended || campaign.Final()) {
		return problem.New(problem.Conflict, "join_ended")
	}
	return nil
}

// Asking is what a family sends.
type Asking struct {
	Way       Way
	Name      string
	Class     string // only from the front page
	Consented bool
	Address   string // of the network, for the limits; it isn't stored
}

// Ask stores a request, unless one that the phone holds is already waiting for that child; it then returns that one. It reads no student,
// so neither its reply nor its timing says who is on a roster.
func (s *Service) Ask(ctx context.Context, campaign *model.Campaign, asking Asking, held []Held) (Held, error) {
	to, err := s.Destination(ctx, campaign, asking.Way)
	if err != nil {
		return Held{}, err
	}
	request, err := s.readAsking(asking, to)
	if err != nil {
		return Held{}, err
	}
	classes, err := s.DB.Classes(ctx, request.SchoolID)
	if err != nil {
		return Held{}, fmt.Errorf("loading the classes: %w", err)
	}
	for _, earlier := range held {
		status, err := s.StatusOf(ctx, earlier)
		if err != nil {
			return Held{}, err
		}
		if was := status.Request; status.Standing == StillWaiting && was.SchoolID == request.SchoolID &&
			normalize.Same(was.Name, request.Name) && classes.Same(was.Class, request.Class) {
			return earlier, nil
		}
	}
	// A full class comes first, so that a leaked link uses up nothing that other classes need.
	if err := s.refuseIfFull(ctx, s.DB.Queries, classes, request); err != nil {
		return Held{}, err
	}
	if err := s.countAsking(ctx, classes, request, asking.Address); err != nil {
		return Held{}, err
	}
	err = s.DB.Write(ctx, func(tx *store.Tx) (err error) {
		request.ID, err = s.addRequest(ctx, tx, asking.Way, request)
		return err
	})
	return heldOf(request, asking.Way), err
}

func (s *Service) readAsking(asking Asking, to Destination) (model.JoinRequest, error) {
	var check input.Checker
	now := s.Now().UnixMilli()
	request := model.JoinRequest{
		CampaignID: to.School.CampaignID, SchoolID: to.School.ID, Class: to.Class, Name: normalize.TypedName(&check, asking.Name),
		FromFrontPage: asking.Way.FromFrontPage(), AskedAt: now, ConsentedAt: now,
	}
	if request.FromFrontPage {
		// The class stays as typed, since the school's own spelling would tell a stranger that the class exists.
		request.Class = normalize.TypedClass(&check, asking.Class)
	}
	if !asking.Consented {
		check.Fail("consent", "consent_needed")
	}
	return request, check.Problems.Err()
}

func (s *Service) addRequest(ctx context.Context, tx *store.Tx, way Way, request model.JoinRequest) (int64, error) {
	campaign, err := tx.LockCampaign(ctx, request.CampaignID) //nolint:forbidigo // a family asks
	if err != nil {
		return 0, fmt.Errorf("locking the campaign: %w", err)
	}
	if campaign.Draft {
		return 0, problem.New(problem.NotFound, "class_link_unknown")
	}
	// Staff may have replaced the link, or merged the class away, a moment ago.
	to, err := s.destination(ctx, tx.Queries, &campaign, way)
	if err != nil {
		return 0, err
	}
	if request.SchoolID = to.School.ID; !request.FromFrontPage {
		request.Class = to.Class
	}
	classes, err := tx.Classes(ctx, request.SchoolID)
	if err != nil {
		return 0, fmt.Errorf("loading the classes: %w", err)
	}
	if err := s.refuseIfFull(ctx, tx.Queries, classes, request); err != nil {
		return 0, err
	}
	if request.Digits, err = freeDigits(ctx, tx, classes, request); err != nil {
		return 0, err
	}
	return tx.AddJoinRequest(ctx, request)
}

// freeDigits draws digits that no waiting request of the class has, and no approved one, whose digits are still in the teacher's chat.
// At first it avoids the whole school's, since classes may be merged.
func freeDigits(ctx context.Context, tx *store.Tx, classes model.Classes, request model.JoinRequest) (string, error) {
	const choosyDraws, draws = 20, 200
	for draw := range draws {
		number, err := rand.Int(rand.Reader, big.NewInt(10_000))
		if err != nil {
			return "", fmt.Errorf("drawing digits: %w", err)
		}
		digits := fmt.Sprintf("%04d", number)
		taken, err := tx.ClassesUsingDigits(ctx, request.SchoolID, digits)
		if err != nil {
			return "", fmt.Errorf("checking the digits: %w", err)
		}
		inClass := slices.ContainsFunc(taken, func(class string) bool { return classes.Same(class, request.Class) })
		if len(taken) == 0 || draw >= choosyDraws && !inClass {
			return digits, nil
		}
	}
	return "", errClassFull(request)
}
