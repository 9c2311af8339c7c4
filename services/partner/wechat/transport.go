package wechat

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/silenceper/wechat/v2/util"
)

// The library has one HTTP client for the whole process, without a timeout, and WeChat's hosts are constants in it. This client
// takes each call's destination from its context, and follows no redirect, which could carry the secret elsewhere.
func init() {
	connections := http.DefaultTransport.(*http.Transport).Clone()
	connections.MaxIdleConnsPerHost = senders
	util.DefaultHTTPClient = &http.Client{
		Transport:     router{next: connections},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// senders is how many reminders are on their way at once.
const senders = 20

type configKey struct{}

// calling returns the context of one call through the library.
func (s *Service) calling(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithValue(ctx, configKey{}, s.Config), timeout)
}

type router struct{ next http.RoundTripper }

func (r router) RoundTrip(request *http.Request) (*http.Response, error) {
	config, _ := request.Context().Value(configKey{}).(Config)
	switch {
	case config.StandIn != "":
		standIn, err := url.Parse(config.StandIn)
		if err != nil {
			return nil, err
		}
		request = request.Clone(request.Context())
		request.URL.Scheme, request.URL.Host, request.Host = standIn.Scheme, standIn.Host, ""
	case !config.Live:
		return nil, errors.New("this process doesn't call WeChat")
	}
	return r.next.RoundTrip(request)
}
