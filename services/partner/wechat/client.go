package wechat

import (
	"context"
	"encoding/json"
	"net/url"
	"time"

	"github.com/silenceper/wechat/v2/cache"
	"github.com/silenceper/wechat/v2/credential"
	"github.com/silenceper/wechat/v2/officialaccount/message"
	"github.com/silenceper/wechat/v2/util"

	"daka/services/domain/model"
)

const (
	callTimeout = 5 * time.Second

	// The library's methods for these two take no context, so they could be neither cancelled nor sent to a stand-in.
	templatesURL = "https://api.weixin.qq.com/cgi-bin/template/get_all_private_template?access_token="
	sendURL      = "https://api.weixin.qq.com/cgi-bin/message/template/send?access_token="
)

// client makes the calls that need an access token, for one run of the job or one test. Only send may be called concurrently.
type client struct {
	service     *Service
	account     model.WeChatAccount
	credentials credentials
	token       string
	expiresAt   time.Time
	content     string // of the template
}

func (s *Service) newClient(account model.WeChatAccount) (*client, error) {
	stored, err := s.credentialsOf(account)
	return &client{service: s, account: account, credentials: stored}, err
}

// fetchToken makes sure of a token that outlasts a batch. WeChat gives every caller of stable_token the same one, so servers needn't
// share it, and it is never stored. A refresh is never forced, since that would end the token of the account's other systems.
func (c *client) fetchToken(ctx context.Context) *failure {
	now := c.service.Now()
	if c.token != "" && now.Add(leaseLife).Before(c.expiresAt) {
		return nil
	}
	ctx, cancel := c.service.calling(ctx, callTimeout)
	defer cancel()
	tokens := credential.NewStableAccessToken(c.credentials.appID, c.credentials.secret, "", cache.NewMemory())
	answer, err := tokens.(*credential.StableAccessToken).GetAccessTokenDirectly(ctx, false)
	failed := failureOf(answer.CommonError, err)
	switch {
	case failed != nil && failed.Code == 40001: // from this call, it means a wrong secret
		failed.Key = "wechat_bad_secret"
	case failed == nil && answer.AccessToken == "":
		failed = &failure{Key: "wechat_away"}
	}
	c.token, c.expiresAt = answer.AccessToken, now.Add(time.Duration(answer.ExpiresIn)*time.Second)
	return failed
}

// fetchTemplate makes sure of the template's content, which names its keywords.
func (c *client) fetchTemplate(ctx context.Context) *failure {
	if c.content != "" {
		return nil
	}
	ctx, cancel := c.service.calling(ctx, callTimeout)
	defer cancel()
	var answer struct {
		util.CommonError
		Templates []message.TemplateItem `json:"template_list"`
	}
	body, err := util.HTTPGetContext(ctx, templatesURL+url.QueryEscape(c.token))
	if err == nil {
		err = json.Unmarshal(body, &answer)
	}
	if failed := failureOf(answer.CommonError, err); failed != nil {
		return failed
	}
	for _, template := range answer.Templates {
		if template.TemplateID == c.account.TemplateID {
			c.content = template.Content
			return nil
		}
	}
	return &failure{Key: "wechat_bad_template", Code: 40037} // what sending would answer
}

// prepare does all that must precede sending, and returns the reminder's lines.
func (c *client) prepare(ctx context.Context, title string, now time.Time) ([]Line, *failure) {
	if c.service.Config.Origin == "" {
		return nil, &failure{Key: "wechat_no_address"}
	}
	if failed := c.fetchToken(ctx); failed != nil {
		return nil, failed
	}
	if failed := c.fetchTemplate(ctx); failed != nil {
		return nil, failed
	}
	return word(c.content, c.account.Wording, title, now)
}

// send sends a reminder that leads to a path of the site. For ten minutes, WeChat drops a second one with the same recipient and id.
func (c *client) send(ctx context.Context, openID, id, path string, lines []Line) *failure {
	ctx, cancel := c.service.calling(ctx, callTimeout)
	defer cancel()
	var answer util.CommonError
	body, err := util.PostJSONContext(ctx, sendURL+url.QueryEscape(c.token), message.TemplateMessage{
		ToUser: openID, TemplateID: c.account.TemplateID, URL: c.service.Config.Origin + path, Data: dataOf(lines), ClientMsgID: id,
	})
	if err == nil {
		err = json.Unmarshal(body, &answer)
	}
	return failureOf(answer, err)
}
