// Package wechat talks to the site's WeChat service account: it keeps the account's settings, tests them, learns who has arrived
// from WeChat, and sends the evening's reminders. docs/integrating/wechat.md says which of WeChat's rules it follows.
package wechat

import (
	"context"
	"crypto/cipher"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Config says whether a process may call WeChat. With the zero value it calls nothing, and WeChat seems to be away.
type Config struct {
	Live    bool   // call WeChat itself
	StandIn string // an origin on loopback that is called instead of WeChat's hosts
	Origin  string // the site's public address, to which reminders lead
}

// Service serves the site's service account.
type Service struct {
	DB      *store.DB
	Keys    *secret.Keys
	Catalog *campaigns.Catalog
	Now     func() time.Time
	Config  Config

	outage outage
}

// Account returns the service account, from memory. Ask its SetUp before anything else.
func (s *Service) Account() model.WeChatAccount { return s.Catalog.Site().WeChat }

type credentials struct{ appID, secret string }

func (s *Service) credentialsCipher() cipher.AEAD { return s.Keys.Cipher("wechat credentials", "") }

func (s *Service) encrypt(c credentials) []byte {
	return s.credentialsCipher().Seal(nil, nil, []byte(c.appID+" "+c.secret), nil)
}

func (s *Service) credentialsOf(account model.WeChatAccount) (c credentials, err error) {
	if !account.SetUp() {
		return c, problem.New(problem.Conflict, "wechat_not_set_up")
	}
	plain, err := s.credentialsCipher().Open(nil, nil, account.Credentials, nil)
	if err != nil {
		return c, fmt.Errorf("decrypting the service account: %w", err)
	}
	c.appID, c.secret, _ = strings.Cut(string(plain), " ")
	return c, nil
}

// addPartner adds the partner that owns an app id's links.
func (s *Service) addPartner(ctx context.Context, tx *store.Tx, appID string) (partner model.Partner, err error) {
	partner = model.Partner{
		Name: "微信", ReaderScope: "wechat:" + hex.EncodeToString(s.Keys.Hash("wechat scope", appID)[:8]), CreatedAt: s.Now().UnixMilli(),
	}
	partner.ID, err = tx.AddPartner(ctx, partner)
	return partner, err
}
