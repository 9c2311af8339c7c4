package partners

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"time"

	"daka/services/activity/checkins"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// MaxItems is the size of the largest batch.
const MaxItems = 1000

// MaxDailyAttempts is how many entries partners may add to one student's day. Every further one reads and scores them all.
const MaxDailyAttempts = 50

const (
	disqualified   ledger.Outcome = "disqualified"
	noAttemptsLeft ledger.Outcome = "no_attempts_left"
)

var idempotencyKeyForm = regexp.MustCompile(`^[ -~]{1,200}$`)

// Item is one check-in or, with a score, one scored attempt.
type Item struct {
	Who
	Score  *int64
	Listed bool `json:"-"` // it came in "items", so an error names its place there
}

// Result says what became of one item.
type Result struct {
	Outcome   ledger.Outcome `json:"result"`
	Ambiguous bool           `json:"ambiguous,omitempty"`
}

// Receipt answers one call. Its JSON is what a retry gets again.
type Receipt struct {
	Day      string   `json:"day"`
	Results  []Result `json:"results"`
	Replayed bool     `json:"-"`
}

// InItem places a problem with a field in one item of a batch.
func InItem(index int, err error) error {
	problems := problem.All(err)
	if problems == nil {
		return err
	}
	placed := *problems[0]
	placed.Field = fmt.Sprintf("items[%d].%s", index, placed.Field)
	return &placed
}

// CheckIn stores items for today, all at once. With an idempotency key, it does so only the first time.
func (s *Service) CheckIn(ctx context.Context, partner Partner, idempotencyKey string, items []Item) (Receipt, error) {
	if idempotencyKey != "" && !idempotencyKeyForm.MatchString(idempotencyKey) {
		return Receipt{}, problem.InField("Idempotency-Key", "partner_bad_idempotency_key")
	}
	found, err := s.studentsOf(ctx, partner.campaign.ID, items)
	if err != nil {
		return Receipt{}, err
	}
	request, err := json.Marshal(items)
	if err != nil {
		return Receipt{}, err
	}
	call := store.PartnerCall{
		KeyID: partner.key.ID, IdempotencyKey: idempotencyKey, RequestHash: s.Keys.Hash("partner call", string(request)),
	}
	var receipt Receipt
	err = s.DB.Write(ctx, func(tx *store.Tx) (err error) {
		now := s.Now()
		receipt, err = once(ctx, tx, call, now, func() (Receipt, error) { return record(ctx, tx, partner.campaign, now, items, found) })
		return err
	})
	return receipt, err
}

// studentsOf checks the items, and returns the students who fit each.
func (s *Service) studentsOf(ctx context.Context, campaignID int64, items []Item) ([][]model.Student, error) {
	if len(items) == 0 || len(items) > MaxItems {
		return nil, problem.InField("items", "partner_batch_size", "Max", MaxItems)
	}
	students, found := finder{service: s, campaignID: campaignID}, make([][]model.Student, len(items))
	for i, item := range items {
		var err error
		if item.Score != nil && (*item.Score < 0 || *item.Score > scoring.MaxScore) {
			err = BadScore()
		} else {
			found[i], err = students.find(ctx, item.Who)
		}
		if err != nil && item.Listed {
			err = InItem(i, err)
		}
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// BadScore is the problem of a score that can't be stored.
func BadScore() error {
	return problem.InField("score", "number_range", "Min", 0, "Max", scoring.MaxScore)
}

// once does work and keeps its receipt in the same transaction, unless an earlier call has.
func once(ctx context.Context, tx *store.Tx, call store.PartnerCall, now time.Time, work func() (Receipt, error)) (Receipt, error) {
	if call.IdempotencyKey == "" {
		return work()
	}
	first, err := tx.ClaimPartnerCall(ctx, call, now.UnixMilli())
	switch {
	case err != nil:
		return Receipt{}, err
	case !bytes.Equal(first.RequestHash, call.RequestHash):
		return Receipt{}, problem.New(problem.Conflict, "partner_idempotency_key_reused")
	case first.Reply != "":
		receipt := Receipt{Replayed: true}
		err = json.Unmarshal([]byte(first.Reply), &receipt)
		return receipt, err
	}
	receipt, err := work()
	if err != nil {
		return receipt, err
	}
	reply, err := json.Marshal(receipt)
	if err != nil {
		return receipt, err
	}
	call.Reply = string(reply)
	return receipt, tx.AnswerPartnerCall(ctx, call)
}

func record(
	ctx context.Context, tx *store.Tx, campaign *model.Campaign, now time.Time, items []Item, found [][]model.Student,
) (Receipt, error) {
	results, open := make([]Result, len(items)), campaign.PhaseAt(now) == scoring.Open
	var drafts []ledger.Draft
	var drafted []int
	for i, students := range found {
		switch {
		case !open:
			results[i].Outcome = checkins.Closed
		case len(students) != 1:
			results[i] = Result{Outcome: ledger.UnknownStudent, Ambiguous: len(students) > 1}
		case students[0].Disqualified:
			results[i].Outcome = disqualified
		default:
			drafts, drafted = append(drafts, draftOf(campaign, now, students[0].ID, items[i].Score)), append(drafted, i)
		}
	}
	outcomes, err := ledger.Append(ctx, tx, campaign.ID, now, drafts...)
	for i, outcome := range outcomes {
		results[drafted[i]].Outcome = outcome
	}
	return Receipt{Day: campaign.Today(now).String(), Results: results}, err
}

func draftOf(campaign *model.Campaign, now time.Time, studentID int64, score *int64) ledger.Draft {
	entry := ledger.Attempt(studentID, campaign.Today(now), campaign.BaseCredits, now, model.FromPartner)
	draft := ledger.Draft{Entry: entry, Admit: ledger.Once}
	if score != nil {
		draft.Score, draft.Admit = *score, withinDailyLimit
	}
	return draft
}

// withinDailyLimit admits a scored attempt until the day holds MaxDailyAttempts from partners, voided or not.
func withinDailyLimit(day []model.Entry) ledger.Outcome {
	made := 0
	for _, entry := range day {
		if entry.Source == model.FromPartner {
			made++
		}
		if made == MaxDailyAttempts {
			return noAttemptsLeft
		}
	}
	return ledger.Accepted
}
