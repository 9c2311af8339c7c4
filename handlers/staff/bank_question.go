package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/activity/tasks"
	"daka/services/domain/model"
	"daka/services/platform/editconflict"
	"daka/views"
	pages "daka/views/staff"
)

func (h Handlers) newQuestionPage(r Request, page pages.Page) (formPage, error) {
	if err := r.actor.RequireCampaignRole(model.Editor, r.campaign.ID); err != nil {
		return nil, err
	}
	return func(form views.Form) templ.Component { return pages.NewBankQuestion(page, form) }, nil
}

// NewBankQuestion shows the form that adds a question to the bank.
func (h Handlers) NewBankQuestion(r Request) error { return r.showBlank(h.newQuestionPage) }

func sentBankEdit(r Request) (tasks.Edit, error) {
	image, err := sentPicture(r, tasks.BankPictureField, "remove_"+tasks.BankPictureField)
	return tasks.Edit{Form: web.Posted(r), Picture: image, Answer: r.confirmation()}, err
}

// AddBankQuestion adds a question to the bank.
func (h Handlers) AddBankQuestion(r Request) error {
	edit, err := sentBankEdit(r)
	if err != nil {
		return err
	}
	number, err := h.Tasks.AddBankQuestion(r.ctx, r.actor, r.campaign, edit)
	if err != nil {
		return r.renderFormError(err, h.newQuestionPage, r.admin().NewQuestion())
	}
	return r.done(r.admin().Question(number), "bank_question_added")
}

// questionPage loads the page of a bank's question. It fills in the stored question, unless its form was just posted.
func (h Handlers) questionPage(preview *tasks.Unconfirmed) pageLoader {
	return func(r Request, page pages.Page) (formPage, error) {
		number, err := web.ID(r, "question")
		if err != nil {
			return nil, err
		}
		entry, age, err := h.Tasks.OpenBankQuestion(r.ctx, r.actor, r.campaign, number)
		if err != nil {
			return nil, err
		}
		return func(form views.Form) templ.Component {
			if _, sent := form.Values[tasks.QuestionField("task_question", 0)]; !sent {
				form = form.Over(editconflict.Editing(tasks.BankFormOf(entry.BankQuestion)))
			}
			return pages.BankQuestion(page, entry, age, form, preview)
		}, nil
	}
}

// BankQuestion shows one of the bank's questions, with its answers and its form.
func (h Handlers) BankQuestion(r Request) error { return r.showBlank(h.questionPage(nil)) }

// SaveBankQuestion edits a question for all its days. A correction that reaches attempts first shows its effect.
func (h Handlers) SaveBankQuestion(r Request) error {
	number, err := web.ID(r, "question")
	if err != nil {
		return err
	}
	edit, err := sentBankEdit(r)
	if err != nil {
		return err
	}
	saved, err := h.Tasks.SaveBankQuestion(r.ctx, r.actor, r.campaign, number, edit)
	switch {
	case err != nil:
		return r.refuseTasks(err, h.questionPage, r.admin().Question(number))
	case saved != number:
		return r.done(r.admin().Question(saved), "bank_question_replaced")
	default:
		return h.doneRescoring(r, r.admin().Question(saved), "bank_question_saved")
	}
}

// DeleteBankQuestion deletes a question that was never asked.
func (h Handlers) DeleteBankQuestion(r Request) error {
	number, err := web.ID(r, "question")
	if err != nil {
		return err
	}
	if err := h.Tasks.DeleteBankQuestion(r.ctx, r.actor, r.campaign, number); err != nil {
		return err
	}
	return r.done(r.admin().Questions(), "bank_question_deleted")
}

// DeleteUnaskedQuestions deletes all of the bank's questions that were never asked.
func (h Handlers) DeleteUnaskedQuestions(r Request) error {
	if err := h.Tasks.DeleteUnasked(r.ctx, r.actor, r.campaign, r.confirmation()); err != nil {
		return r.renderFormError(err, h.bankPage, r.admin().Questions())
	}
	return r.done(r.admin().Questions(), "bank_unasked_deleted")
}

func (h Handlers) searchBank(r Request) (tasks.BankSearch, tasks.BankList, error) {
	number, err := r.pageNumber()
	if err != nil {
		return tasks.BankSearch{}, tasks.BankList{}, err
	}
	search := tasks.BankSearch{
		Words: r.QueryParam("q"), Division: r.QueryParam("division"), State: tasks.BankState(r.QueryParam("state")), Page: number,
	}
	list, err := h.Tasks.SearchBank(r.ctx, r.actor, r.campaign, search)
	return search, list, err
}
