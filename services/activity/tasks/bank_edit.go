package tasks

import (
	"context"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/confirm"
	"daka/services/platform/editconflict"
	"daka/services/platform/input"
	"daka/services/platform/picture"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// The fields that the form of a bank's question has, besides those of a task's first question.
const (
	BankPictureField  = "bank_picture"
	BankDivisionField = "bank_division"
)

// BankFormOf returns the form that would save a bank's question.
func BankFormOf(question model.BankQuestion) Form {
	form := FormOf(model.Task{Questions: []model.Question{question.Question}})
	maps.DeleteFunc(form, func(name, _ string) bool {
		return slices.Contains([]string{textField, linkField, drawField, creditsField, attemptsField, QuestionField(idField, 0)}, name)
	})
	form[BankDivisionField] = question.Division
	return form
}

// bankEdit is a parsed edit of a bank's question.
type bankEdit struct {
	was     BankEntry // zero for a question that is added
	now     model.BankQuestion
	picture *picture.Fitted // nil keeps the stored picture, and an empty one removes it
	intent  Intent
}

func (s *Service) parseBankEdit(campaign *model.Campaign, was BankEntry, edit Edit) (bankEdit, error) {
	var check input.Checker
	e := bankEdit{was: was, intent: parseIntent(&check, intentField, edit.Form[intentField])}
	e.now = model.BankQuestion{
		Number: was.Number, ReplacedBy: was.ReplacedBy, Division: edit.Form[BankDivisionField], Question: edit.Form.question(&check, 0),
	}
	if e.now.Division != was.Division && !hasDivision(campaign, e.now.Division) {
		check.Fail(BankDivisionField, "no_division")
	}
	fitted := edit.Picture.Fit(&check, BankPictureField, picture.Wide)
	if fitted.Tag != "" { // keyed, so that not even the owner of the same file can find the picture before its day
		fitted.Tag = hex.EncodeToString(s.Keys.Hash("question pictures", fitted.Tag)[:16])
	}
	if edit.Picture.Wanted() {
		e.picture = &fitted
	}
	e.now.ID, e.now.Picture = was.ID, edit.Picture.Over(was.Picture, fitted)
	return e, check.Problems.Err()
}

// replaces reports whether the edit puts a new question in the place of one that was asked.
func (e *bankEdit) replaces() (bool, error) {
	if !e.was.Asked || sameQuestion(e.was.BankQuestion, e.now) {
		return false, nil
	}
	var check input.Checker
	keeps := keepsIdentity(&check, intentField, e.intent, e.was.Question, &e.now.Question)
	switch {
	case !keeps && e.was.ReplacedBy != 0:
		check.Fail(intentField, "bank_replaced")
	case !keeps:
	case e.now.Struck:
		e.now.Division = e.was.Division
	case e.now.Division != e.was.Division:
		check.Fail(BankDivisionField, "bank_division_asked")
	case e.intent == "" && e.was.Picture != "" && e.now.Picture != e.was.Picture && len(check.Problems) == 0:
		check.Fail(intentField, "task_change_unsaid")
	}
	return !keeps, check.Problems.Err()
}

func sameQuestion(a, b model.BankQuestion) bool { return confirm.DigestOf(a) == confirm.DigestOf(b) }

// refuseTwin refuses a wording that another of the bank's questions has.
func (s *Service) refuseTwin(ctx context.Context, campaign *model.Campaign, e bankEdit) error {
	wording := wordingOf(e.now.Question)
	isTwin := func(other BankEntry) bool {
		return other.Division == e.now.Division && other.Picture == e.now.Picture && wordingOf(other.Question) == wording
	}
	if e.now.Struck || isTwin(e.was) {
		return nil
	}
	entries, err := s.bankEntries(ctx, campaign)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(entries, func(other BankEntry) bool { return !other.Struck && other.ReplacedBy == 0 && isTwin(other) }) {
		return problem.InField(QuestionField(promptField, 0), "bank_twin")
	}
	return nil
}

// store saves the edited question with its picture, as a new row if it has no number. It returns the number.
func (e bankEdit) store(ctx context.Context, tx *campaigns.EditTx) (number int64, err error) {
	if e.now.Division != e.was.Division && !hasDivision(tx.Campaign, e.now.Division) {
		return 0, errChangedMeanwhile
	}
	if e.picture != nil {
		if err := tx.AddPicture(ctx, tx.Campaign.ID, e.picture.Tag, e.picture.Content); err != nil {
			return 0, fmt.Errorf("storing the picture: %w", err)
		}
	}
	encoded, err := store.EncodeQuestion(e.now)
	if err != nil {
		return 0, err
	}
	if number = e.now.Number; number == 0 {
		number, err = tx.AddBankQuestion(ctx, tx.Campaign.ID, encoded)
	} else {
		err = tx.SaveBankQuestion(ctx, encoded)
	}
	if err != nil {
		return 0, fmt.Errorf("storing the question: %w", err)
	}
	tx.Detail = input.Excerpt(input.Tidy(e.now.Prompt))
	if e.picture == nil {
		return number, nil
	}
	return number, tx.DropUnusedPictures(ctx, tx.Campaign.ID)
}

// AddBankQuestion adds one question to the bank, and returns its number.
func (s *Service) AddBankQuestion(ctx context.Context, actor access.Actor, campaign *model.Campaign, edit Edit) (number int64, err error) {
	if err := actor.RequireCampaignRole(model.Editor, campaign.ID); err != nil {
		return 0, err
	}
	if err := campaigns.RefuseIfFinal(campaign); err != nil {
		return 0, err
	}
	e, err := s.parseBankEdit(campaign, BankEntry{}, edit)
	if err != nil {
		return 0, err
	}
	if err := s.refuseTwin(ctx, campaign, e); err != nil {
		return 0, err
	}
	adding := campaigns.Edit{CampaignID: campaign.ID, Actor: actor, Action: "bank_question_added"}
	err = s.Editor.Edit(ctx, adding, func(tx *campaigns.EditTx) error {
		count, err := tx.CountBank(ctx, campaign.ID)
		if err != nil {
			return fmt.Errorf("counting the bank: %w", err)
		}
		if count >= model.MaxBank {
			return problem.New(problem.Conflict, "bank_no_room", "Max", model.MaxBank)
		}
		number, err = e.store(ctx, tx)
		return err
	})
	return number, err
}

// SaveBankQuestion edits, corrects, strikes or replaces a bank's question for all its days, and returns the number of the question that
// holds the edit. If the change affects existing attempts and isn't confirmed, it returns *Unconfirmed.
func (s *Service) SaveBankQuestion(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, number int64, edit Edit,
) (int64, error) {
	if err := actor.RequireCampaignRole(model.Editor, campaign.ID); err != nil {
		return 0, err
	}
	if err := campaigns.RefuseIfFinal(campaign); err != nil {
		return 0, err
	}
	was, _, err := s.readBankEntry(ctx, s.DB.Queries, campaign, number)
	if err != nil {
		return 0, err
	}
	if err := editconflict.Check(ctx, BankFormOf(was.BankQuestion)); err != nil {
		return 0, err
	}
	e, err := s.parseBankEdit(campaign, was, edit)
	if err != nil {
		return 0, err
	}
	replaces, err := e.replaces()
	if err != nil {
		return 0, err
	}
	if err := s.refuseTwin(ctx, campaign, e); err != nil {
		return 0, err
	}
	if replaces {
		return s.replaceBankQuestion(ctx, actor, campaign, e)
	}
	return number, s.correctBankQuestion(ctx, actor, campaign, e, edit.Answer)
}

// refuseIfOvertaken checks under the campaign's lock that a question is as it was read. It returns the first day that hasn't begun.
func (s *Service) refuseIfOvertaken(ctx context.Context, tx *campaigns.EditTx, was BankEntry) (civil.Day, error) {
	stored, open, err := s.readBankEntry(ctx, tx.Queries, tx.Campaign, was.Number)
	if err != nil {
		return 0, err
	}
	if err := editconflict.Check(ctx, BankFormOf(stored.BankQuestion)); err != nil {
		return 0, err
	}
	if !sameQuestion(stored.BankQuestion, was.BankQuestion) || stored.Asked != was.Asked || !slices.Equal(stored.Days, was.Days) {
		return 0, errChangedMeanwhile
	}
	return open, nil
}

func (s *Service) replaceBankQuestion(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, e bankEdit,
) (successor int64, err error) {
	e.now.Number = 0
	edit := campaigns.Edit{CampaignID: campaign.ID, Actor: actor, Action: "bank_question_replaced"}
	err = s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		open, err := s.refuseIfOvertaken(ctx, tx, e.was)
		if err != nil {
			return err
		}
		if successor, err = e.store(ctx, tx); err != nil {
			return err
		}
		return tx.ReplaceBankQuestion(ctx, campaign.ID, e.was.Number, successor, open)
	})
	return successor, err
}

func (s *Service) correctBankQuestion(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, e bankEdit, answer confirm.Answer,
) error {
	rekeyed := e.now.Right != e.was.Right || e.now.Struck != e.was.Struck
	var regraded int
	if rekeyed && e.was.Asked {
		var err error
		if regraded, err = s.confirmCorrection(ctx, campaign, e, answer); err != nil {
			return err
		}
	}
	edit := campaigns.Edit{CampaignID: campaign.ID, Actor: actor, Action: "bank_question_saved"}
	err := s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		if _, err := s.refuseIfOvertaken(ctx, tx, e.was); err != nil {
			return err
		}
		if _, err := e.store(ctx, tx); err != nil || !rekeyed {
			return err
		}
		if regraded > 0 {
			tx.Detail += fmt.Sprintf(" ↻ %d", regraded)
		}
		// Today is included even without answers, since some may be on their way.
		for _, day := range e.was.daysUpTo(campaign.Today(s.Now())) {
			request := model.RegradeRequest{CampaignID: campaign.ID, Day: day, StaffID: actor.ID, DueAt: s.Now().Add(inFlightWindow).UnixMilli()}
			if err := tx.RequestRegrade(ctx, request); err != nil {
				return fmt.Errorf("requesting a regrade: %w", err)
			}
		}
		return nil
	})
	if err != nil || regraded == 0 {
		return err
	}
	return s.catchUpWith(context.WithoutCancel(ctx), campaign.ID, e.was.Days)
}

func (e BankEntry) daysUpTo(last civil.Day) []civil.Day {
	count, _ := slices.BinarySearch(e.Days, last+1)
	return e.Days[:count]
}

func (s *Service) catchUpWith(ctx context.Context, campaignID int64, days []civil.Day) error {
	return s.regradePending(ctx, func(request model.RegradeRequest) bool {
		return request.CampaignID == campaignID && slices.Contains(days, request.Day)
	})
}

// confirmCorrection works out a new key's effect on all the question's days, and returns how many attempts it marks again.
func (s *Service) confirmCorrection(ctx context.Context, campaign *model.Campaign, e bankEdit, answer confirm.Answer) (int, error) {
	if err := s.catchUpWith(ctx, campaign.ID, e.was.Days); err != nil {
		return 0, err
	}
	var plan replacementPlan
	r, today := replacement{picture: e.picture, answer: answer}, campaign.Today(s.Now())
	for _, day := range e.was.daysUpTo(today) {
		tasks, err := readDay(ctx, s.DB.Queries, campaign.ID, day)
		if err != nil {
			return 0, err
		}
		was := answerKeyOf(tasks)
		now := maps.Clone(was)
		now[refOf(0, e.was.ID)] = &e.now.Question
		effect := &plan.past
		if day == today {
			effect = &plan.today
		}
		if err := eachLedger(ctx, s.DB.Queries, campaign.ID, day, func(entries []model.Entry) { effect.add(was, now, entries) }); err != nil {
			return 0, fmt.Errorf("comparing the marks of %s: %w", day, err)
		}
		r.tasks = append(r.tasks, model.Task{Day: day})
	}
	typed := e.now
	typed.Picture = "" // the plan's digest accounts for the picture
	return plan.effect().Attempts, plan.confirm(confirm.DigestOf(e.was.BankQuestion, typed), r)
}

// DeleteBankQuestion deletes a question that was never asked.
func (s *Service) DeleteBankQuestion(ctx context.Context, actor access.Actor, campaign *model.Campaign, number int64) error {
	if err := actor.RequireCampaignRole(model.Editor, campaign.ID); err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaign.ID, Actor: actor, Action: "bank_question_deleted"}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		stored, _, err := s.readBankEntry(ctx, tx.Queries, tx.Campaign, number)
		if err != nil {
			return err
		}
		if stored.Asked || stored.ReplacedBy != 0 {
			return problem.New(problem.Conflict, "bank_asked")
		}
		if err := editconflict.Check(ctx, BankFormOf(stored.BankQuestion)); err != nil {
			return err
		}
		tx.Detail = input.Excerpt(input.Tidy(stored.Prompt))
		return deleteFromBank(ctx, tx, number)
	})
}

// DeleteUnasked deletes all of the bank's questions that were never asked. The answer confirms BankList.UnaskedDigest.
func (s *Service) DeleteUnasked(ctx context.Context, actor access.Actor, campaign *model.Campaign, answer confirm.Answer) error {
	if err := actor.RequireCampaignRole(model.Editor, campaign.ID); err != nil {
		return err
	}
	// The catalog may lag behind another server's edit, so the bank is read afresh.
	stored, err := s.DB.Campaign(ctx, campaign.ID)
	if err != nil {
		return fmt.Errorf("reading the campaign: %w", err)
	}
	entries, err := s.readBankEntries(ctx, &stored)
	if err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaign.ID, Actor: actor, Action: "bank_unasked_deleted"}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		open, err := s.firstOpenDay(ctx, tx.Queries, tx.Campaign)
		if err != nil {
			return err
		}
		numbers := unaskedIn(entries, open)
		if tx.Campaign.Revision != stored.Revision || answer.Check(confirm.DigestOf(numbers)) != nil {
			return problem.New(problem.Conflict, "bank_unasked_changed")
		}
		tx.Detail = fmt.Sprint(len(numbers))
		return deleteFromBank(ctx, tx, numbers...)
	})
}

func deleteFromBank(ctx context.Context, tx *campaigns.EditTx, numbers ...int64) error {
	if err := tx.DeleteBankQuestions(ctx, tx.Campaign.ID, numbers); err != nil {
		return fmt.Errorf("deleting from the bank: %w", err)
	}
	return tx.DropUnusedPictures(ctx, tx.Campaign.ID)
}
