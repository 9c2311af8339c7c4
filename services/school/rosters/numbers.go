package rosters

// withholdNumbers leaves a number with its holder if the file lists only a few of the holder's class, since nobody is then absent.
func (p *planner) withholdNumbers() {
	inDoubt := map[*Enrolled]bool{}
	for _, e := range p.entries {
		if e.verdict == doubtful {
			inDoubt[e.student] = true
		}
	}
	for _, class := range those(p.classes, func(c *listedClass) bool { return !c.covered }) {
		for _, e := range class.rows {
			switch holder := class.holders[e.numberKey()]; {
			case holder == nil || !e.numbered() || e.passedOver():
			case holder == e.student:
				e.holderStays = e.verdict == doubtful
			case p.isFree(holder) || inDoubt[holder]:
				p.withhold(e.Row, holder)
			}
		}
	}
}

// withhold takes from a row the number that a classmate keeps.
func (p *Plan) withhold(row *Row, holder *Enrolled) {
	p.Withheld = append(p.Withheld, Match{Row: *row, Was: holder})
	row.Number, row.NumberHash = "", ""
}
