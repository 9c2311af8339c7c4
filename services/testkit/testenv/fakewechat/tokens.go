package fakewechat

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"time"
)

const (
	tokenLife = 2 * time.Hour
	// handover is how long before a token's end its successor is given out. Both work meanwhile.
	handover = 5 * time.Minute
	// TokenPrefix starts every access token, so that a test can look for leaks.
	TokenPrefix = "ACCESS_"
)

type tokens struct {
	current  string
	expiries map[string]time.Time
	forced   int
}

// ExpireTokens ends every access token, as another system's forced refresh would.
func (s *Server) ExpireTokens() { s.locked(func() { clear(s.expiries) }) }

// ForcedRefreshes counts the calls that would have ended the token of the account's other systems.
func (s *Server) ForcedRefreshes() (count int) {
	s.locked(func() { count = s.forced })
	return count
}

func (s *Server) stableToken(r *http.Request) answer {
	var asked struct {
		GrantType    string `json:"grant_type"`
		AppID        string `json:"appid"`
		Secret       string `json:"secret"`
		ForceRefresh bool   `json:"force_refresh"`
	}
	if err := json.NewDecoder(r.Body).Decode(&asked); err != nil || asked.GrantType != "client_credential" {
		return refuse(40002)
	}
	if refusal := checkAccount(asked.AppID, asked.Secret); refusal != nil {
		return refusal
	}
	if asked.ForceRefresh {
		s.forced++
		clear(s.expiries)
	}
	if s.expiries[s.current].Sub(s.now()) <= handover {
		s.current = TokenPrefix + rand.Text()
		s.expiries[s.current] = s.now().Add(tokenLife)
	}
	return answer{"access_token": s.current, "expires_in": int(s.expiries[s.current].Sub(s.now()).Seconds())}
}

func (s *Server) checkToken(r *http.Request) answer {
	expiry, known := s.expiries[r.URL.Query().Get("access_token")]
	switch {
	case !known:
		return refuse(40001)
	case !s.now().Before(expiry):
		return refuse(42001)
	}
	return nil
}
