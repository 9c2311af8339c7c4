package fakewechat

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"time"
)

// repeatWindow is how long a recipient's client_msg_id keeps a second message away.
const repeatWindow = 10 * time.Minute

var (
	keywordPattern = regexp.MustCompile(`\{\{(([a-z_]+)\d*)\.DATA\}\}`)
	valueRules     = map[string]*regexp.Regexp{
		"thing":  regexp.MustCompile(`^.{1,20}$`),
		"phrase": regexp.MustCompile(`^\p{Han}{1,5}$`),
		"time":   regexp.MustCompile(`^(\d{4}年\d\d?月\d\d?日( \d\d:\d\d)?|\d\d:\d\d)$`),
	}
)

type messages struct {
	content    string
	quota      int
	recipients map[string]int
	seen       map[string]time.Time
	delivered  []Message
}

// Message is a template message that reached its recipient.
type Message struct {
	To   string `json:"touser"`
	URL  string `json:"url"`
	Data map[string]struct {
		Value string `json:"value"`
	} `json:"data"`
}

// Messages lists what was delivered.
func (s *Server) Messages() (list []Message) {
	s.locked(func() { list = slices.Clone(s.delivered) })
	return list
}

// SetTemplate replaces the template's content, which has lines such as "活动名称:{{thing1.DATA}}".
func (s *Server) SetTemplate(content string) { s.locked(func() { s.content = content }) }

// SetQuota says how many more messages may be sent.
func (s *Server) SetQuota(left int) { s.locked(func() { s.quota = left }) }

// RefuseRecipient makes messages to one person fail, such as with 43004 for somebody who doesn't follow the account. The code 0 ends that.
func (s *Server) RefuseRecipient(openID string, code int) {
	s.locked(func() { s.recipients[openID] = code })
}

func (s *Server) templates(r *http.Request) answer {
	if refusal := s.checkToken(r); refusal != nil {
		return refusal
	}
	return answer{"template_list": []answer{{"template_id": TemplateID, "title": "打卡提醒", "content": s.content}}}
}

func (s *Server) send(r *http.Request) answer {
	if refusal := s.checkToken(r); refusal != nil {
		return refusal
	}
	var sent struct {
		Message
		TemplateID  string `json:"template_id"`
		ClientMsgID string `json:"client_msg_id"`
	}
	switch err := json.NewDecoder(r.Body).Decode(&sent); {
	case err != nil:
		return refuse(47001)
	case s.quota <= 0:
		return refuse(45009)
	case sent.TemplateID != TemplateID:
		return refuse(40037)
	case sent.To == "":
		return refuse(40003)
	}
	s.quota--
	if code := s.recipients[sent.To]; code != 0 {
		return refuse(code)
	}
	for _, keyword := range keywordPattern.FindAllStringSubmatch(s.content, -1) {
		if value, rule := sent.Data[keyword[1]].Value, valueRules[keyword[2]]; value == "" || rule != nil && !rule.MatchString(value) {
			return answer{"errcode": 47003, "errmsg": "argument invalid! data." + keyword[1] + ".value invalid"}
		}
	}
	if key := sent.To + " " + sent.ClientMsgID; sent.ClientMsgID == "" || s.now().Sub(s.seen[key]) >= repeatWindow {
		s.seen[key] = s.now()
		s.delivered = append(s.delivered, sent.Message)
	}
	return answer{"errcode": 0, "errmsg": "ok", "msgid": len(s.delivered)}
}
