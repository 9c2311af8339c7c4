package rosters

// withholdNumbers lets a student keep their number if the file lists only a few of their class, since they aren't absent then.
func (p *planner) withholdNumbers() {
	inDoubt := map[*Enrolled]bool{}
	for _, e := range p.entries {
		if e.verdict == doubtful {
			inDoubt[e.student] = true
		}
	}
	for _, class := range filter(p.classes, func(c *listedClass) bool { return !c.covered }) {
		for _, e := range class.rows {
			switch holder := class.holders[e.numberKey()]; {
			case holder == nil || !e.numbered() || e.isSkipped():
			case holder == e.student:
				e.holderStays = e.verdict == doubtful
			case p.isFree(holder) || inDoubt[holder]:
				p.withhold(e.Row, holder)
			}
		}
	}
}

// withhold removes a row's number, because the classmate who holds it keeps it.
func (p *Plan) withhold(row *Row, holder *Enrolled) {
	p.Withheld = append(p.Withheld, Match{Row: *row, Was: holder})
	row.Number, row.NumberHash = "", ""
}
