// Package fakewechat stands in for WeChat on loopback. It is written from WeChat's documentation, which docs/integrating/wechat.md
// lists, and has never been compared with the real service. It can refuse, hang and expire tokens.
package fakewechat

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"
)

// The one account that the stand-in knows, and its one template.
const (
	AppID      = "wx0123456789abcdef"
	Secret     = "5ec2e75ec2e75ec2e75ec2e75ec2e7ab"
	TemplateID = "Tmpl-reminder_0123456789"
)

// The calls that the stand-in answers.
const (
	Authorise = "/connect/oauth2/authorize"
	Exchange  = "/sns/oauth2/access_token"
	Token     = "/cgi-bin/stable_token"
	Templates = "/cgi-bin/template/get_all_private_template"
	Send      = "/cgi-bin/message/template/send"
)

// Server is a running stand-in.
type Server struct {
	URL string

	now      func() time.Time
	mu       sync.Mutex
	calls    map[string]int
	refusals map[string]int
	hanging  map[string]bool
	after    func(path string)
	authorisations
	tokens
	messages
}

type answer = map[string]any

// Start starts a stand-in that stops when the test ends.
func Start(t testing.TB, now func() time.Time) *Server {
	s := &Server{now: now, calls: map[string]int{}, refusals: map[string]int{}, hanging: map[string]bool{}}
	s.codes, s.expiries, s.recipients, s.seen = map[string]*grant{}, map[string]time.Time{}, map[string]int{}, map[string]time.Time{}
	s.quota, s.content = 100_000, "活动名称:{{thing1.DATA}}\n打卡日期:{{time2.DATA}}\n打卡状态:{{thing3.DATA}}\n"
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+Authorise, s.authorise)
	for pattern, reply := range map[string]func(*http.Request) answer{
		"GET " + Exchange: s.exchange, "POST " + Token: s.stableToken, "GET " + Templates: s.templates, "POST " + Send: s.send,
	} {
		mux.HandleFunc(pattern, s.api(reply))
	}
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
	return s
}

// api answers as WeChat does: always with status 200, and any error in the body.
func (s *Server) api(reply func(*http.Request) answer) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.calls[r.URL.Path]++
		body := refuse(s.refusals[r.URL.Path])
		if s.refusals[r.URL.Path] == 0 {
			body = reply(r)
		}
		hangs, after := s.hanging[r.URL.Path], s.after
		s.mu.Unlock()
		if after != nil {
			after(r.URL.Path)
		}
		if hangs {
			select {
			case <-r.Context().Done():
			case <-time.After(time.Minute):
			}
			return
		}
		_ = json.NewEncoder(w).Encode(body)
	}
}

// RefusedAddress is the address that error 40164 names.
const RefusedAddress = "203.0.113.7"

func refuse(code int) answer {
	text := map[int]string{
		-1: "system error", 40001: "invalid credential, access_token is invalid or not latest", 40003: "invalid openid",
		40013: "invalid appid", 40029: "invalid code", 40037: "invalid template_id", 40125: "invalid appsecret", 40163: "code been used",
		40164: "invalid ip " + RefusedAddress + " ipv6 ::ffff:" + RefusedAddress + ", not in whitelist", 42001: "access_token expired",
		43004: "require subscribe", 45009: "reach max api daily quota limit", 48001: "api unauthorized",
	}[code]
	return answer{"errcode": code, "errmsg": fmt.Sprint(text, " rid: 6a1b2c3d-0a1b2c3d-4e5f6a7b")}
}

func (s *Server) locked(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

// Refuse makes every call to a path fail with one of WeChat's error codes. The code 0 ends that.
func (s *Server) Refuse(path string, code int) { s.locked(func() { s.refusals[path] = code }) }

// Hang makes calls to a path, other than Authorise, take effect but get no answer.
func (s *Server) Hang(path string, hang bool) { s.locked(func() { s.hanging[path] = hang }) }

// AfterCall has each call run a function once it has taken effect, and before it is answered.
func (s *Server) AfterCall(run func(path string)) { s.locked(func() { s.after = run }) }

// Calls counts the calls to a path.
func (s *Server) Calls(path string) (count int) {
	s.locked(func() { count = s.calls[path] })
	return count
}

func checkAccount(appID, secret string) answer {
	switch {
	case appID != AppID:
		return refuse(40013)
	case secret != Secret:
		return refuse(40125)
	}
	return nil
}
