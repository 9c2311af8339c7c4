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

const (
	disqualified   ledger.Outcome = "disqualified"
	noAttemptsLeft ledger.Outcome = "no_attempts_left"
)

var idempotencyKeyForm = regexp.MustCompile(`^[ -~]{1,200}$`)

// Item is one check-in or, with a score, one scored attempt.
type Item struct {
	Who
	Score  *int64
	Listed bool `json:"-"` // the item came in the "items" array, so an error names its index
}

// Result says what became of one item.
type Result struct {
	Outcome   ledger.Outcome `json:"result"`
	Ambiguous bool           `json:"ambiguous,omitempty"`
}

// Receipt is the reply to one call. Its JSON is stored, and a retry with the same idempotency key gets it again.
type Receipt struct {
	Day      string   `json:"day"`
	Results  []Result `json:"results"`
	Replayed bool     `json:"-"`
}

// InItem prefixes a problem's field with the index of its item, as in items[3].score.
func InItem(index int, err error) error {
	problems := problem.All(err)
	if problems == nil {
		return err
	}
	placed := *problems[0]
	placed.Field = fmt.Sprintf("items[%d].%s", index, placed.Field)
	return &placed
}

// CheckIn stores today's items in one transaction. A repeated call with the same idempotency key stores nothing.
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

// studentsOf validates the items, and returns the students who match each one.
func (s *Service) studentsOf(ctx context.Context, campaignID int64, items []Item) ([][]model.Student, error) {
	if len(items) == 0 || len(items) > MaxItems {
		return nil, problem.InField("items", "partner_batch_size", "Max", MaxItems)
	}
	students := finder{service: s, campaignID: campaignID}
	found := make([][]model.Student, len(items))
	for i, item := range items {
		if item.Score != nil && (*item.Score < 0 || *item.Score > scoring.MaxScore) {
			return nil, item.locate(i, BadScore())
		}
		var err error
		if found[i], err = students.find(ctx, item.Who); err != nil {
			return nil, item.locate(i, err)
		}
	}
	return found, nil
}

// locate adds the item's index to a problem, if the item came in a batch.
func (item Item) locate(index int, err error) error {
	if item.Listed {
		return InItem(index, err)
	}
	return err
}

// BadScore returns the problem for a score that is out of range.
func BadScore() error {
	return problem.InField("score", "number_range", "Min", 0, "Max", scoring.MaxScore)
}

// once runs work and stores its receipt in the same transaction. If the idempotency key was used before, it returns the stored receipt.
func once(ctx context.Context, tx *store.Tx, call store.PartnerCall, now time.Time, work func() (Receipt, error)) (Receipt, error) {
	if call.IdempotencyKey == "" {
		return work()
	}
	first, err := tx.ClaimPartnerCall(ctx, call, now.UnixMilli())
	switch {
	case err != nil:
		return Receipt{}, fmt.Errorf("claiming the idempotency key: %w", err)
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

// record appends the items of uniquely matched students to the ledger, and returns every item's result.
func record(
	ctx context.Context, tx *store.Tx, campaign *model.Campaign, now time.Time, items []Item, found [][]model.Student,
) (Receipt, error) {
	results := make([]Result, len(items))
	open := campaign.PhaseAt(now) == scoring.Open
	var drafts []ledger.Draft
	var drafted []int // each draft's index in items
	for i, students := range found {
		switch {
		case !open:
			results[i].Outcome = checkins.Closed
		case len(students) != 1:
			results[i] = Result{Outcome: ledger.UnknownStudent, Ambiguous: len(students) > 1}
		case students[0].Disqualified:
			results[i].Outcome = disqualified
		default:
			drafts = append(drafts, draftOf(campaign, now, students[0].ID, items[i].Score))
			drafted = append(drafted, i)
		}
	}
	outcomes, err := ledger.Append(ctx, tx, campaign.ID, now, drafts...)
	if err != nil {
		return Receipt{}, err
	}
	for i, outcome := range outcomes {
		results[drafted[i]].Outcome = outcome
	}
	return Receipt{Day: campaign.Today(now).String(), Results: results}, nil
}

func draftOf(campaign *model.Campaign, now time.Time, studentID int64, score *int64) ledger.Draft {
	entry := ledger.Attempt(studentID, campaign.Today(now), campaign.BaseCredits, now, model.FromPartner)
	draft := ledger.Draft{Entry: entry, Admit: ledger.Once}
	if score != nil {
		draft.Score = *score
		draft.Admit = withinDailyLimit
	}
	draft.Admit = ledger.UnlessFaked(draft.Admit)
	return draft
}

// withinDailyLimit admits a scored attempt until the day holds model.MaxDailyAttempts from partners, voided or not.
func withinDailyLimit(day []model.Entry) ledger.Outcome {
	made := 0
	for _, entry := range day {
		if entry.Source == model.FromPartner {
			made++
		}
		if made == model.MaxDailyAttempts {
			return noAttemptsLeft
		}
	}
	return ledger.Accepted
}
