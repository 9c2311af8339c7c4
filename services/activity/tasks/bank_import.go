package tasks

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/uploads"
	"daka/services/domain/model"
	"daka/services/domain/skipped"
	"daka/services/platform/confirm"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
	"daka/services/storage/store"
)

// BankOptions say how to read a bank's file.
type BankOptions struct {
	Encoding string
	Division string // of the questions that name none
	Draw     string // if set, the bank is dealt afterwards
	// Headers are the columns that the user has mapped, by BankSheet.Number. That of 0 is for all other sheets.
	Headers          map[int]sheet.Header
	LeaveOut, TakeIn []string // see RowRef. Only sheets can be taken in.
}

// BankPlan is what importing a file would do.
type BankPlan struct {
	Division string
	Sheets   []BankSheet
	New      []FileQuestion
	Known    int            // questions that the bank has already
	OtherKey []FileQuestion // questions that the bank has with another answer, which stays
	Skipped  []skipped.Entry
	Problems problem.List // each is of one row or one sheet
	Deal     *Deal        // nil unless the bank is to be dealt
	Digest   confirm.Digest

	draw DealForm
	mark [2]int64
}

// Unshuffled lists the new questions whose options will keep their order.
func (p BankPlan) Unshuffled() (questions []FileQuestion) {
	for _, question := range p.New {
		if !question.Truth && KeepsOrder(question.Question) {
			questions = append(questions, question)
		}
	}
	return questions
}

// fileIdentity is equal for two questions with the same division, wording and options, in whatever order and width.
type fileIdentity [sha256.Size]byte

func foldedText(text string) string {
	return strings.ReplaceAll(strings.TrimLeft(input.Narrow(text), "'"), " ", "")
}

// identify also returns the right options, which don't depend on their order either. It is "" for an answer that names no options.
func identify(b model.BankQuestion) (id fileIdentity, right string) {
	options := make([]string, len(b.Options))
	var rights []string
	for i, option := range b.Options {
		options[i] = foldedText(option)
		if strings.Contains(b.Right, Letter(i)) {
			rights = append(rights, options[i])
		}
	}
	slices.Sort(options)
	slices.Sort(rights)
	if len(rights) == len(b.Right) {
		right = strings.Join(rights, "\x00")
	}
	return sha256.Sum256([]byte(b.Division + "\x00" + foldedText(b.Prompt) + "\x00" + strings.Join(options, "\x00"))), right
}

// storedQuestions holds the answers of a bank's questions. Two questions may differ only in their pictures, and so have two answers.
type storedQuestions map[fileIdentity][]string

// PlanBankImport reads a file, and says what importing it would do. It changes nothing.
func (s *Service) PlanBankImport(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, file []byte, options BankOptions,
) (plan BankPlan, err error) {
	if err := actor.RequireCampaignRole(model.Editor, campaign.ID); err != nil {
		return plan, err
	}
	if err := campaigns.RefuseIfFinal(campaign); err != nil {
		return plan, err
	}
	if plan.Division = divisionIn(campaign.Divisions, options.Division); plan.Division == "" && !everyone.MatchString(options.Division) {
		choices := divisionChoices(campaign.Divisions)
		return plan, problem.New(problem.Invalid, "bank_file_division", "Value", input.Excerpt(options.Division), "Choices", choices)
	}
	if plan.draw.Draw = options.Draw; options.Draw != "" {
		if err := plan.draw.Check(); err != nil {
			return plan, err
		}
	}
	book, err := sheet.Open(ctx, file, options.Encoding)
	if err != nil {
		return plan, err
	}
	r := bankReader{BankPlan: &plan, campaign: campaign, options: options, leftOut: map[string]bool{}, stored: storedQuestions{}}
	for _, ref := range options.LeaveOut {
		r.leftOut[ref] = true
	}
	// The mark is read first, so that it differs if the bank changes during any later step.
	if plan.mark, err = s.DB.BankMark(ctx, campaign.ID); err != nil {
		return plan, fmt.Errorf("counting the bank: %w", err)
	}
	bank, err := s.DB.Bank(ctx, campaign.ID)
	if err != nil {
		return plan, fmt.Errorf("loading the bank: %w", err)
	}
	for _, question := range bank {
		id, right := identify(question)
		r.stored[id] = append(r.stored[id], right)
	}
	if err := r.readBook(ctx, book); err != nil {
		return plan, err
	}
	r.sortOut()
	if sheet.HoldsPictures(file) {
		plan.Skipped = slices.Insert(plan.Skipped, 0, skipped.Entry{Reason: reasonPictures})
	}
	switch {
	case len(plan.Sheets) == 0:
		return plan, problem.New(problem.Invalid, "bank_file_empty")
	case len(bank)+len(plan.New) > model.MaxBank:
		return plan, problem.New(problem.TooLarge, "bank_file_overfills", "Max", model.MaxBank, "Count", len(plan.New), "Stored", len(bank))
	}
	return plan, s.planDealing(ctx, actor, campaign, &plan)
}

func (s *Service) planDealing(ctx context.Context, actor access.Actor, campaign *model.Campaign, plan *BankPlan) error {
	added := make([]model.BankQuestion, len(plan.New))
	for i, question := range plan.New {
		added[i] = question.BankQuestion
	}
	plan.Digest = confirm.DigestOf(added, len(plan.Problems), plan.draw)
	if plan.draw.Draw == "" || len(added) == 0 && plan.mark[0] == 0 {
		return nil
	}
	deal, err := s.PlanDeal(ctx, actor, campaign, plan.draw, added...)
	plan.Deal = &deal
	return err
}

// sortOut tells new questions from known ones. Rows that give one question different answers are all refused.
func (r *bankReader) sortOut() {
	ids, rights := make([]fileIdentity, len(r.found)), make([]string, len(r.found))
	first, disputed := map[fileIdentity]int{}, map[fileIdentity]int{}
	for i, question := range r.found {
		ids[i], rights[i] = identify(question.BankQuestion)
		if at, seen := first[ids[i]]; !seen {
			first[ids[i]] = i
		} else if rights[at] != rights[i] {
			disputed[ids[i]] = i
		}
	}
	for i, question := range r.found {
		other, isDisputed := disputed[ids[i]]
		switch stored := r.stored[ids[i]]; {
		case slices.Contains(stored, rights[i]):
			r.Known++
		case len(stored) > 0:
			r.OtherKey = append(r.OtherKey, question)
		case isDisputed:
			if rights[other] == rights[i] {
				other = first[ids[i]]
			}
			place := RowRef(r.found[other].Sheet, r.found[other].Line)
			r.Problems.Add(problem.New(problem.Invalid, "bank_answers_differ", "Other", place).At(question.Sheet, question.Line))
		case first[ids[i]] != i:
			entry := skipped.Entry{Sheet: question.Sheet, Line: question.Line, Text: input.Excerpt(question.Prompt), Reason: reasonRepeat}
			r.Skipped = append(r.Skipped, entry)
		default:
			r.New = append(r.New, question)
		}
	}
}

// These bound one transaction of an import, for which check-ins wait.
const (
	questionsPerWrite = 1000
	bytesPerWrite     = 1 << 20
)

// ImportBank adds a plan's new questions, and then deals the bank if the plan says so. Unless skipBad is set, it refuses a plan with
// problems. It writes in short transactions; after an interruption, importing the file again adds the rest.
func (s *Service) ImportBank(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, plan BankPlan, skipBad bool, answer confirm.Answer,
) error {
	if err := actor.RequireCampaignRole(model.Editor, campaign.ID); err != nil {
		return err
	}
	if err := answer.Check(plan.Digest); err != nil {
		return err
	}
	if len(plan.Problems) > 0 && !skipBad {
		return problem.New(problem.Invalid, "bank_file_has_errors", "Count", len(plan.Problems))
	}
	ctx = context.WithoutCancel(ctx) // a closed tab shouldn't leave half a file
	pacer, mark := s.DB.Pacer(), plan.mark
	edit := campaigns.Edit{CampaignID: campaign.ID, Actor: actor, Action: "bank_imported"}
	for rest := plan.New; len(rest) > 0; {
		isFirst := len(rest) == len(plan.New)
		encoded, err := encodeSome(rest)
		if err != nil {
			return err
		}
		var after [2]int64
		add := func(tx *campaigns.EditTx) (err error) {
			tx.Detail, tx.SkipAudit = strconv.Itoa(len(plan.New)), !isFirst
			after, err = addUnlessMoved(ctx, tx, campaign, mark, encoded)
			return err
		}
		if rest = rest[len(encoded):]; len(rest) == 0 {
			err = s.Editor.Edit(ctx, edit, add)
		} else {
			err = pacer.Write(ctx, func(tx *store.Tx) error { return s.Editor.EditIn(ctx, tx, edit, add) })
		}
		if err != nil {
			return err
		}
		mark = after
	}
	if plan.Deal == nil {
		return nil
	}
	_, err := s.Deal(ctx, actor, campaign, plan.draw, confirm.Anything())
	return err
}

// encodeSome encodes as many of the first questions as one transaction takes.
func encodeSome(questions []FileQuestion) (encoded []store.EncodedQuestion, err error) {
	size := 0
	for _, question := range questions[:min(len(questions), questionsPerWrite)] {
		one, err := store.EncodeQuestion(question.BankQuestion)
		if err != nil {
			return nil, err
		}
		encoded = append(encoded, one)
		if size += len(question.Prompt) + len(question.Explanation) + len(strings.Join(question.Options, "")); size > bytesPerWrite {
			break
		}
	}
	return encoded, nil
}

// addUnlessMoved refuses if somebody else has added to the bank since mark, since they may have added the same questions.
func addUnlessMoved(
	ctx context.Context, tx *campaigns.EditTx, planned *model.Campaign, mark [2]int64, questions []store.EncodedQuestion,
) ([2]int64, error) {
	now, err := tx.BankMark(ctx, planned.ID)
	if err != nil {
		return mark, fmt.Errorf("counting the bank: %w", err)
	}
	if now != mark || !slices.Equal(tx.Campaign.Divisions.Names(), planned.Divisions.Names()) {
		return mark, problem.New(problem.Conflict, "bank_file_overtaken")
	}
	if err := tx.AddToBank(ctx, planned.ID, questions); err != nil {
		return mark, fmt.Errorf("adding to the bank: %w", err)
	}
	return tx.BankMark(ctx, planned.ID)
}

func (s *Service) shelf() uploads.Shelf { return uploads.Shelf{DB: s.DB, Keys: s.Keys, Now: s.Now} }

// UploadBank keeps a file between its preview and its import.
func (s *Service) UploadBank(ctx context.Context, actor access.Actor, campaign *model.Campaign, file []byte) (uploads.Ticket, error) {
	if err := actor.RequireCampaignRole(model.Editor, campaign.ID); err != nil {
		return "", err
	}
	if err := campaigns.RefuseIfFinal(campaign); err != nil {
		return "", err
	}
	return s.shelf().Keep(ctx, actor, campaign.ID, file)
}

// PlanBankUpload is PlanBankImport for an uploaded file.
func (s *Service) PlanBankUpload(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, ticket uploads.Ticket, options BankOptions,
) (plan BankPlan, err error) {
	if err := actor.RequireCampaignRole(model.Editor, campaign.ID); err != nil {
		return plan, err
	}
	err = s.shelf().With(ctx, actor, campaign.ID, ticket, "bank_upload_gone", func(file []byte) (err error) {
		plan, err = s.PlanBankImport(ctx, actor, campaign, file, options)
		return err
	})
	return plan, err
}

// DiscardBankUpload deletes an upload that has been imported, or can't be.
func (s *Service) DiscardBankUpload(ctx context.Context, actor access.Actor, campaign *model.Campaign, ticket uploads.Ticket) error {
	return s.shelf().Discard(ctx, actor, campaign.ID, ticket)
}
