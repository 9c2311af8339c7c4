package staff

import pages "daka/views/staff"

func (h Handlers) addressStatus(r Request) (pages.AddressStatus, error) {
	backlog, err := h.Mailer.Backlog(r.ctx, r.actor)
	return pages.AddressStatus{Origin: h.Origin(r), Mails: h.Accounts.Mails, MailBacklog: backlog}, err
}
