package wechat

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/editconflict"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// The first and the last hour at which reminders may start.
const (
	FirstHour = 7
	LastHour  = 21
)

const (
	defaultHour = 19
	// defaultLimit leaves a tenth of WeChat's smallest quota, 100,000 template messages a day, to the account's other systems.
	defaultLimit = 90_000
	maxLimit     = 10_000_000
)

var (
	appIDPattern    = regexp.MustCompile(`^wx[0-9a-z]{16}$`)
	secretPattern   = regexp.MustCompile(`^[0-9A-Za-z]{16,128}$`)
	templatePattern = regexp.MustCompile(`^[\w-]{0,128}$`)
)

// Form is the account's settings as typed. An empty secret keeps the stored one; an empty hour or limit means the default.
type Form struct {
	AppID      string `form:"wechat_app_id"`
	Secret     string `form:"wechat_secret"`
	TemplateID string `form:"wechat_template"`
	Wording    string `form:"wechat_wording"`
	Hour       string `form:"wechat_hour"`
	DailyLimit string `form:"wechat_limit"`
}

// FormOf returns an account's settings as form values, without the secret.
func (s *Service) FormOf(account model.WeChatAccount) editconflict.Values {
	stored, _ := s.credentialsOf(account) // without an account, the id is empty
	return editconflict.Values{
		"wechat_app_id": stored.appID, "wechat_template": account.TemplateID, "wechat_wording": account.Wording,
		"wechat_hour":  strconv.Itoa(cmp.Or(account.RemindHour, defaultHour)),
		"wechat_limit": strconv.Itoa(cmp.Or(account.DailyLimit, defaultLimit)),
	}
}

// Save validates and stores the account. It doesn't call WeChat. The app id can't change while families are linked, since their
// links would be lost: Remove says so first.
func (s *Service) Save(ctx context.Context, actor access.Actor, form Form) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		site, err := tx.LockSiteSettings(ctx)
		if err != nil {
			return fmt.Errorf("locking the settings: %w", err)
		}
		if err := editconflict.Check(ctx, s.FormOf(site.WeChat)); err != nil {
			return err
		}
		stored, _ := s.credentialsOf(site.WeChat)
		account, typed, err := readForm(form, stored)
		if err != nil {
			return err
		}
		account.Partner, account.Credentials = site.WeChat.Partner, s.encrypt(typed)
		if typed.appID != stored.appID {
			if err := dropUnlinked(ctx, tx, site.WeChat); err != nil {
				return err
			}
			if account.Partner, err = s.addPartner(ctx, tx, typed.appID); err != nil {
				return fmt.Errorf("adding the account's partner: %w", err)
			}
		}
		if err := tx.SaveWeChatAccount(ctx, account); err != nil {
			return fmt.Errorf("storing the service account: %w", err)
		}
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), "wechat_save", 0, ""))
	})
}

func readForm(form Form, stored credentials) (model.WeChatAccount, credentials, error) {
	var check input.Checker
	typed := credentials{appID: strings.TrimSpace(input.Narrow(form.AppID)), secret: strings.TrimSpace(input.Narrow(form.Secret))}
	if !appIDPattern.MatchString(typed.appID) {
		check.Fail("wechat_app_id", "wechat_app_id")
	}
	if typed.secret == "" && typed.appID == stored.appID {
		typed.secret = stored.secret
	}
	if !secretPattern.MatchString(typed.secret) {
		check.Fail("wechat_secret", "wechat_secret")
	}
	account := model.WeChatAccount{
		TemplateID: strings.TrimSpace(input.Narrow(form.TemplateID)),
		Wording:    checkWording(&check, form.Wording),
		RemindHour: check.Number("wechat_hour", cmp.Or(form.Hour, strconv.Itoa(defaultHour)), FirstHour, LastHour),
		DailyLimit: check.Number("wechat_limit", cmp.Or(form.DailyLimit, strconv.Itoa(defaultLimit)), 1, maxLimit),
	}
	if !templatePattern.MatchString(account.TemplateID) {
		check.Fail("wechat_template", "wechat_template")
	}
	return account, typed, check.Problems.Err()
}

// dropUnlinked removes an account that is being replaced, unless families are linked to it.
func dropUnlinked(ctx context.Context, tx *store.Tx, account model.WeChatAccount) error {
	if !account.SetUp() {
		return nil
	}
	linked, _, err := tx.CountReaders(ctx, account.Partner.ID)
	if err != nil {
		return fmt.Errorf("counting the links: %w", err)
	}
	if linked > 0 {
		return problem.InField("wechat_app_id", "wechat_has_links", "Count", linked)
	}
	_, err = tx.RemoveWeChatAccount(ctx, account.Partner.ID)
	return err
}

// Remove deletes the account and every link to it. Nobody is signed out. partnerID names the account that the page showed, so that
// an old tab can't remove its successor. A city's links go a few at a time, so that check-ins get their turn.
func (s *Service) Remove(ctx context.Context, actor access.Actor, partnerID int64) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // a closed tab mustn't leave half of the links
	for pacer, more := s.DB.Pacer(), true; more; {
		err := pacer.Write(ctx, func(tx *store.Tx) (err error) {
			if err := lockAccount(ctx, tx, partnerID); err != nil {
				return err
			}
			if more, err = tx.DropSomeLinksOf(ctx, partnerID); err != nil || more {
				return err
			}
			if _, err := tx.RemoveWeChatAccount(ctx, partnerID); err != nil {
				return fmt.Errorf("removing the service account: %w", err)
			}
			return tx.Audit(ctx, actor.AuditEntry(s.Now(), "wechat_remove", 0, ""))
		})
		if err != nil {
			return err
		}
	}
	_ = s.Catalog.Reload(ctx) // the removal is stored, and the job will retry
	return nil
}

func lockAccount(ctx context.Context, tx *store.Tx, partnerID int64) error {
	site, err := tx.LockSiteSettings(ctx)
	if err != nil {
		return fmt.Errorf("locking the settings: %w", err)
	}
	if !site.WeChat.SetUp() || site.WeChat.Partner.ID != partnerID {
		return problem.New(problem.Conflict, "wechat_account_gone")
	}
	return nil
}
