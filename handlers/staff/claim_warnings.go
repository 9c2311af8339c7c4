package staff

import (
	"slices"

	"daka/handlers/web"
	"daka/services/activity/rewards"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
)

// doneForStudent is Request.done for a change that may take a student's credits or days away. It warns if their claims suffer.
func (h Handlers) doneForStudent(r Request, studentID int64, address, flashKey string) error {
	student, err := h.Classes.Student(r.ctx, r.actor, r.campaign.ID, studentID)
	if err != nil {
		return err
	}
	shelf, err := h.Rewards.Shelf(r.ctx, r.campaign, student)
	if err != nil {
		return err
	}
	flash := web.Flash{Key: flashKey, Warning: claimWarning(shelf.Account), Name: student.Name, Count: int(shelf.Balance())}
	return web.RedirectWithFlash(r, address, flash)
}

func claimWarning(account rewards.Account) string {
	switch {
	case account.Student.Disqualified && account.Waiting() > 0:
		return "claim_of_disqualified"
	case slices.ContainsFunc(account.Claims, func(claim model.Claim) bool { return account.Lacking(claim).Credits > 0 }):
		return "claim_unpaid"
	case slices.ContainsFunc(account.Claims, func(claim model.Claim) bool { return account.Lacking(claim).Any() }):
		return "claim_unmet"
	case account.Balance() < 0:
		return "overdrawn"
	default:
		return ""
	}
}

// doneForMany is doneForStudent for a change to one school, or to the whole campaign if schoolID is 0.
func (h Handlers) doneForMany(r Request, schoolID int64, address, flashKey string) error {
	held, err := h.Rewards.CountOnHold(r.ctx, r.campaign.ID, schoolID)
	if err != nil {
		return err
	}
	if held == 0 {
		return r.done(address, flashKey)
	}
	return web.RedirectWithFlash(r, address, web.Flash{Key: flashKey, Warning: "claims_on_hold", Count: held})
}

// doneRescoring is doneForMany for a form that has a preview whenever it changes scores, and so needn't look at the claims otherwise.
func (h Handlers) doneRescoring(r Request, address, flashKey string) error {
	if r.Request().PostFormValue(confirm.Field) == "" {
		return r.done(address, flashKey)
	}
	return h.doneForMany(r, 0, address, flashKey)
}
