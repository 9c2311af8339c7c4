package webtest

import (
	"bytes"
	"html"
	"io"
	"net/http"
	"regexp"

	"daka/services/testkit/testenv/fakewechat"
)

// WeChatAgent is how WeChat's browser names itself.
const WeChatAgent = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148 MicroMessenger/8.0.50"

// UseWeChat gives the site a service account at a stand-in.
func (s *Site) UseWeChat() *fakewechat.Server {
	s.t.Helper()
	server := s.SetUpWeChat()
	s.Settle()
	s.buildHandlers()
	return server
}

// InWeChat returns WeChat's browser without cookies. It follows a page's refresh as if it were a redirect, unless it is Staying.
func (s *Site) InWeChat() *Visitor {
	visitor := s.Visitor().With("User-Agent", WeChatAgent).With("Accept", "text/html,*/*;q=0.8")
	visitor.Transport = refreshing{}
	return visitor
}

var refresh = regexp.MustCompile(`<meta http-equiv="refresh" content="0; url=([^"]+)"`)

type refreshing struct{}

func (refreshing) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	_ = response.Body.Close()
	if err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	if match := refresh.FindSubmatch(body); match != nil {
		response.StatusCode = http.StatusSeeOther
		response.Header.Set("Location", html.UnescapeString(string(match[1])))
	}
	return response, nil
}
