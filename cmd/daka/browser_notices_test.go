package main

import "strings"

// postLongNotices gives the city's families two notices of the greatest length.
func (b *browser) postLongNotices(s *server) {
	b.t.Helper()
	b.setUpAdministrator(s)
	b.open(s.url + "/admin/campaigns/read/notices")
	for _, sentence := range []string{"请各位家长留意短信。", "台风来袭，明天停课。"} {
		b.fill("#notice_wording", strings.Repeat(sentence, 30))
		b.follow("#notice button")
		b.says(".notice", "done.notice_saved")
	}
	b.inspect("notices")
}
