package staff

import (
	"context"
	"slices"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/core/access"
	"daka/services/core/outbox"
	"daka/views"
	pages "daka/views/staff"
)

// WebhookList lists a campaign's endpoints.
func (h Handlers) WebhookList(r Request) error { return h.showWebhooks(r, nil) }

func (h Handlers) showWebhooks(r Request, refusal error) error {
	endpoints, err := h.Webhooks.List(r.ctx, r.actor, r.campaign.ID)
	if err != nil {
		return err
	}
	page := func(form views.Form) templ.Component { return pages.Webhooks(r.page(), endpoints, form) }
	return web.RenderFormError(r, refusal, page)
}

// webhookForm also has a box for each event, named after it.
type webhookForm struct {
	URL string `form:"url"`
}

// AddWebhook registers an endpoint.
func (h Handlers) AddWebhook(r Request) error {
	form, err := web.BindForm[webhookForm](r)
	if err != nil {
		return err
	}
	events := slices.DeleteFunc(outbox.Events(), func(event outbox.Event) bool { return !web.Ticked(r, string(event)) })
	id, err := h.Webhooks.Register(r.ctx, r.actor, r.campaign.ID, form.URL, events...)
	if err != nil {
		return h.showWebhooks(r, err)
	}
	return r.done(r.admin().Webhook(id), "webhook_added")
}

// Webhook shows an endpoint's secret and its deliveries.
func (h Handlers) Webhook(r Request) error {
	id, err := web.ID(r, "hook")
	if err != nil {
		return err
	}
	number, err := r.pageNumber()
	if err != nil {
		return err
	}
	history, err := h.Webhooks.History(r.ctx, r.actor, r.campaign.ID, id, number)
	if err != nil {
		return err
	}
	return web.Render(r, pages.Webhook(r.page(), history))
}

// RemoveWebhook deletes an endpoint.
func (h Handlers) RemoveWebhook(r Request) error {
	id, err := web.ID(r, "hook")
	if err != nil {
		return err
	}
	if err := h.Webhooks.Remove(r.ctx, r.actor, r.campaign.ID, id); err != nil {
		return err
	}
	return r.done(r.admin().Webhooks(), "webhook_removed")
}

// PingWebhook queues a test event.
func (h Handlers) PingWebhook(r Request) error { return r.queueForWebhook(h.Webhooks.Ping) }

// ResendFailedWebhooks queues an endpoint's failed deliveries again.
func (h Handlers) ResendFailedWebhooks(r Request) error {
	return r.queueForWebhook(h.Webhooks.ResendFailed)
}

// ResendWebhook queues one delivery again.
func (h Handlers) ResendWebhook(r Request) error {
	deliveryID, err := web.ID(r, "delivery")
	if err != nil {
		return err
	}
	return r.queueForWebhook(func(ctx context.Context, actor access.Actor, campaignID, id int64) error {
		return h.Webhooks.Resend(ctx, actor, campaignID, id, deliveryID)
	})
}

func (r Request) queueForWebhook(queue func(ctx context.Context, actor access.Actor, campaignID, id int64) error) error {
	id, err := web.ID(r, "hook")
	if err != nil {
		return err
	}
	if err := queue(r.ctx, r.actor, r.campaign.ID, id); err != nil {
		return err
	}
	return r.done(r.admin().Webhook(id), "webhook_queued")
}
