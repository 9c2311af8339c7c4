package accounts

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/storage/store"
)

// WeChatUser is one person as a service account knows them. OpenID is empty if WeChat hasn't said who it is.
type WeChatUser struct {
	Account model.Partner
	OpenID  string
}

func (s *Service) weChatHash(user WeChatUser) []byte {
	return s.Keys.Hash("staff wechat", user.Account.ReaderScope+"\x00"+user.OpenID)
}

// SignInByWeChat signs in the account that a WeChat user is linked to. The link replaces only the password, so the session may be pending.
func (s *Service) SignInByWeChat(ctx context.Context, user WeChatUser) (Session, error) {
	staff, err := s.DB.StaffByWeChat(ctx, s.weChatHash(user))
	if errors.Is(err, store.ErrNotFound) {
		return Session{}, signedOut()
	}
	if err != nil {
		return Session{}, fmt.Errorf("loading the account: %w", err)
	}
	return sessionOf(staff), nil
}

// WeChatLink reports whether the actor's account is linked to WeChat, and whether that link is to user.
func (s *Service) WeChatLink(ctx context.Context, actor access.Actor, user WeChatUser) (linked, toUser bool, err error) {
	hash, err := s.DB.WeChatOfStaff(ctx, actor.ID)
	if errors.Is(err, store.ErrNotFound) {
		return false, false, nil
	}
	return err == nil, bytes.Equal(hash, s.weChatHash(user)), err
}

// LinkWeChat lets a WeChat user sign in to the actor's account. It asks for the password, or whoever found a phone signed in
// could keep the account.
func (s *Service) LinkWeChat(ctx context.Context, actor access.Actor, user WeChatUser, password, address string) error {
	proven, err := s.SignIn(ctx, actor.Login, password, address)
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx *store.Tx) error {
		staff, err := tx.Staff(ctx, actor.ID)
		if err != nil {
			return fmt.Errorf("loading the account: %w", err)
		}
		if staff.SessionVersion != proven.Version { // the password has just been changed or voided, which must end the link
			return signedOut()
		}
		if err := tx.LinkStaffWeChat(ctx, actor.ID, user.Account.ID, s.weChatHash(user)); err != nil {
			return fmt.Errorf("storing the link: %w", err)
		}
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), "staff_wechat_link", 0, ""))
	})
}

// UnlinkWeChat removes the actor's link. It returns a new session, which is then the account's only one, since the phone may be lost.
// If there was no link, nothing changes and the session is zero.
func (s *Service) UnlinkWeChat(ctx context.Context, actor access.Actor) (session Session, err error) {
	err = s.write(ctx, func(tx *store.Tx) error {
		if _, err := tx.WeChatOfStaff(ctx, actor.ID); errors.Is(err, store.ErrNotFound) {
			return nil
		} else if err != nil {
			return fmt.Errorf("loading the link: %w", err)
		}
		if err := tx.UnlinkStaffWeChat(ctx, actor.ID); err != nil {
			return fmt.Errorf("deleting the link: %w", err)
		}
		if err := tx.RevokeStaffSessions(ctx, actor.ID); err != nil {
			return fmt.Errorf("ending the sessions: %w", err)
		}
		staff, err := tx.Staff(ctx, actor.ID)
		if err != nil {
			return fmt.Errorf("loading the account: %w", err)
		}
		session = Session{StaffID: staff.ID, Version: staff.SessionVersion}
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), "staff_wechat_unlink", 0, ""))
	})
	return session, err
}
