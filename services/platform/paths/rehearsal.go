package paths

import "path"

// Rehearse starts a rehearsal.
func (s StaffPages) Rehearse() string { return s.at("/rehearsal") }

// Rehearsal is one of the invented child's pages or forms, named by the last segment of a real child's address.
func (s StaffPages) Rehearsal(day string, division int64, step string) string {
	return s.at("/rehearsal" + segment(day) + idSegment(division) + segment(step))
}

// Rehearsing returns the pages with a child's own ones moved beside today, which is the address of Today in a rehearsal.
func (c CampaignPages) Rehearsing(today string) CampaignPages {
	c.rehearsal = path.Dir(today)
	return c
}

// own is at for a child's own page, which a rehearsal has too.
func (c CampaignPages) own(rest string) string {
	if c.rehearsal == "" {
		return c.at(rest)
	}
	return c.rehearsal + "/" + path.Base(rest)
}
