package wechat

import (
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/silenceper/wechat/v2/officialaccount/config"
	official "github.com/silenceper/wechat/v2/officialaccount/context"
	"github.com/silenceper/wechat/v2/officialaccount/oauth"

	"daka/services/partner/readers"
	"daka/services/platform/problem"
)

const (
	// exchangeTimeout is short, since a family is waiting and has other ways in.
	exchangeTimeout = 3 * time.Second
	maxCodeBytes    = 512

	authorisationOrigin = "https://open.weixin.qq.com"
)

func (c credentials) oauth() *oauth.Oauth {
	return oauth.NewOauth(&official.Context{Config: &config.Config{AppID: c.appID, AppSecret: c.secret}})
}

// AuthorisationOrigin is the origin of AuthorisationURL.
func (s *Service) AuthorisationOrigin() string {
	if s.Config.StandIn != "" {
		return s.Config.StandIn
	}
	return authorisationOrigin
}

// AuthorisationURL returns the address of WeChat's silent web authorisation (snsapi_base). WeChat sends the browser on to returnTo,
// a whole URL, with the parameters code and state. A state may have up to 128 letters and digits.
func (s *Service) AuthorisationURL(returnTo, state string) (string, error) {
	account, err := s.credentialsOf(s.Account())
	if err != nil {
		return "", err
	}
	address, err := account.oauth().GetRedirectURL(returnTo, "snsapi_base", url.QueryEscape(state))
	return s.AuthorisationOrigin() + strings.TrimPrefix(address, authorisationOrigin), err
}

// Exchange redeems the code of a web authorisation, and returns who it was. The reader's ID is their openid.
// Its problems are wechat_code for a used, expired or invented code, wechat_snapshot for the made-up person whom WeChat shows a
// page's snapshot, and otherwise of the kind Unavailable, in words for staff.
func (s *Service) Exchange(ctx context.Context, code string) (readers.Reader, error) {
	account := s.Account()
	stored, err := s.credentialsOf(account)
	if err != nil {
		return readers.Reader{}, err
	}
	if code == "" || len(code) > maxCodeBytes {
		return readers.Reader{}, problem.New(problem.Invalid, "wechat_code")
	}
	answer, failed := s.exchange(ctx, stored, code)
	switch {
	case failed != nil && failed.Key == "wechat_code":
		return readers.Reader{}, problem.New(problem.Invalid, "wechat_code")
	case failed != nil:
		return readers.Reader{}, failed.Problem()
	case answer.IsSnapShotUser != 0:
		return readers.Reader{}, problem.New(problem.Invalid, "wechat_snapshot")
	case answer.OpenID == "":
		return readers.Reader{}, (&failure{Key: "wechat_away"}).Problem()
	}
	return readers.Reader{Scope: account.Partner.ReaderScope, ID: answer.OpenID}, nil
}

func (s *Service) exchange(ctx context.Context, account credentials, code string) (oauth.ResAccessToken, *failure) {
	ctx, cancel := s.calling(ctx, exchangeTimeout)
	defer cancel()
	answer, err := account.oauth().GetUserAccessTokenContext(ctx, url.QueryEscape(code)) // the library doesn't escape it
	return answer, failureOf(answer.CommonError, err)
}
