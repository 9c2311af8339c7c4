package staff

import (
	"daka/handlers/web"
	"daka/services/platform/paths"
	pages "daka/views/staff"
)

// Status shows the state of the stores, the backups, the boards and the jobs.
func (h Handlers) Status(r Request) error {
	boards, err := h.BoardUpdater.Statuses(r.ctx, r.actor)
	if err != nil {
		return err
	}
	backups, err := h.Backups.State(r.ctx, r.actor)
	if err != nil {
		return err
	}
	backlog, err := h.Mailer.Backlog(r.ctx, r.actor)
	if err != nil {
		return err
	}
	reminders, err := h.WeChat.Rounds(r.ctx, r.actor)
	if err != nil {
		return err
	}
	address := pages.AddressStatus{Origin: h.Origin(r), Mails: h.Accounts.SendsMail, MailBacklog: backlog}
	return web.Render(r, pages.StatusPage(r.page(), pages.Status{
		Database: h.DatabaseName, Boards: h.BoardStoreName, Reachable: h.Rankings.Reachable(),
		Campaigns: boards, Jobs: h.Jobs.Runs(), Backups: backups, Address: address, Reminders: reminders, Now: h.Now(),
	}))
}

// Rebuild asks for a campaign's boards to be rebuilt.
func (h Handlers) Rebuild(r Request) error {
	if err := h.BoardUpdater.RequestRebuild(r.ctx, r.actor, r.campaign.ID); err != nil {
		return err
	}
	return r.done(paths.AdminStatus, "rebuild")
}
