package fakewechat

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"net/url"
	"regexp"
	"time"
)

const codeLife = 5 * time.Minute

var statePattern = regexp.MustCompile(`^[0-9A-Za-z]{0,128}$`)

type authorisations struct {
	visitor string
	codes   map[string]*grant
}

type grant struct {
	openID    string
	expiresAt time.Time
	used      bool
}

// Snapshot is the openid of the made-up person whom WeChat shows a page's snapshot.
const Snapshot = "oSnapshot"

// SignIn says whose WeChat opens the authorisation's address from now on.
func (s *Server) SignIn(openID string) { s.locked(func() { s.visitor = openID }) }

// Code returns a code for a person, as a web authorisation would. It works once, for five minutes.
func (s *Server) Code(openID string) string {
	code := rand.Text()
	s.locked(func() { s.codes[code] = &grant{openID: openID, expiresAt: s.now().Add(codeLife)} })
	return code
}

// authorise sends the browser back with a code. On an error WeChat shows a page of its own, and the browser stays there.
func (s *Server) authorise(w http.ResponseWriter, r *http.Request) {
	var visitor string
	var refused bool
	s.locked(func() {
		s.calls[Authorise]++
		visitor, refused = cmp.Or(s.visitor, "oVisitor"), s.refusals[Authorise] != 0
	})
	query := r.URL.Query()
	back, err := url.Parse(query.Get("redirect_uri"))
	if refused || err != nil || !back.IsAbs() || query.Get("appid") != AppID || query.Get("response_type") != "code" ||
		query.Get("scope") != "snsapi_base" || !statePattern.MatchString(query.Get("state")) {
		http.Error(w, "该链接无法访问", http.StatusBadRequest)
		return
	}
	if back.RawQuery != "" {
		back.RawQuery += "&"
	}
	back.RawQuery += "code=" + s.Code(visitor) + "&state=" + query.Get("state")
	http.Redirect(w, r, back.String(), http.StatusFound)
}

func (s *Server) exchange(r *http.Request) answer {
	query := r.URL.Query()
	if refusal := checkAccount(query.Get("appid"), query.Get("secret")); refusal != nil {
		return refusal
	}
	granted := s.codes[query.Get("code")]
	switch {
	case granted == nil || !s.now().Before(granted.expiresAt) || query.Get("grant_type") != "authorization_code":
		return refuse(40029)
	case granted.used:
		return refuse(40163)
	}
	granted.used = true
	reply := answer{"access_token": rand.Text(), "expires_in": 7200, "refresh_token": rand.Text(), "openid": granted.openID}
	if granted.openID == Snapshot {
		reply["is_snapshotuser"] = 1
	}
	return reply
}
