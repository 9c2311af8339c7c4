package staff

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"daka/services/core/access"
	"daka/services/domain/model"
)

// detailForm translates the stored detail text of some audit actions. The stored texts never change, so it parses them.
type detailForm struct {
	actions, stored *regexp.Regexp
	word            func(p Page, parts []string) string
}

func detailOf(actions, stored string, word func(Page, []string) string) detailForm {
	return detailForm{actions: regexp.MustCompile(`^(?:` + actions + `)$`), stored: regexp.MustCompile(`(?s)^` + stored + `$`), word: word}
}

var detailForms = []detailForm{
	detailOf(`import_roster`, `new (\d+), changed (\d+), moved (\d+)`, func(p Page, parts []string) string {
		return p.T("audit_detail.roster", "New", parts[1], "Changed", parts[2], "Moved", parts[3])
	}),
	detailOf(`import_checkins`, `new (\d+)`, func(p Page, parts []string) string {
		return p.T("audit_detail.checkins", "New", parts[1])
	}),
	detailOf(`results_confirm`, `winners (\d+), finishers (\d+), appeals until (.*)`, func(p Page, parts []string) string {
		return p.T("audit_detail.results", "Winners", parts[1], "Finishers", parts[2], "Date", parts[3])
	}),
	detailOf(`grant_day|reverse_day`, `(\S+), students (\d+): (.*)`, func(p Page, parts []string) string {
		students, _ := strconv.Atoi(parts[2]) // the pattern took digits only
		return parts[1] + " · " + cmp.Or(parts[3], p.T("day_grants.city")) + " · " + p.T("today.students", "Count", students)
	}),
	detailOf(`export_board`, `(\S+) (\S+)`, func(p Page, parts []string) string {
		return p.T("board."+parts[1]) + " · " + cmp.Or(p.Optional("span."+parts[2]), parts[2])
	}),
	detailOf(`export_statistics`, `(\S+) (.*)`, func(p Page, parts []string) string {
		return p.T("audit_table."+parts[1]) + " · " + parts[2]
	}),
	detailOf(`add_webhook`, `(#\d+ \S+) (.*)`, func(p Page, parts []string) string {
		words := []string{parts[1]}
		for event := range strings.FieldsSeq(parts[2]) {
			words = append(words, p.eventName(event))
		}
		return strings.Join(words, " · ")
	}),
	detailOf(`notice_.*`, `(#\d+) (\w+) (.*)`, func(p Page, parts []string) string {
		return parts[1] + " · " + p.T("notice_audience."+parts[2]) + " · " + parts[3]
	}),
	detailOf(`tier_.*`, `(.*) \((\S+), (\w+) (\d+)\)(?:: (\w+))?`, tierDetail),
	detailOf(`reward_.*`, `(.*):((?: \w+=\S+)+)`, rewardDetail),
	detailOf(`campaign_update`, `.+`, settingsDetail),
}

// auditDetail returns an audit entry's detail in the reader's language. Most details are names and dates, and stay as they are.
func auditDetail(p Page, line model.AuditEntry) string {
	for _, form := range detailForms {
		if parts := form.stored.FindStringSubmatch(line.Detail); parts != nil && form.actions.MatchString(line.Action) {
			return form.word(p, parts)
		}
	}
	return line.Detail
}

func tierDetail(p Page, parts []string) string {
	bound, _ := strconv.ParseInt(parts[4], 10, 64) // the pattern took digits only
	tier := model.Tier{Board: parts[2], Measure: model.TierMeasure(parts[3]), Bound: bound}
	words := []string{parts[1], tierTerms(p, tier)}
	if parts[5] != "" {
		words = append(words, p.T("ties."+parts[5]))
	}
	return strings.Join(words, " · ")
}

func rewardDetail(p Page, parts []string) string {
	words := []string{parts[1]}
	for term := range strings.FieldsSeq(parts[2]) {
		field, value, _ := strings.Cut(term, "=")
		words = append(words, p.T("field.reward_"+field)+p.T("format.colon")+value)
	}
	return strings.Join(words, " · ")
}

// changedSetting matches the start of each change in a settings detail. A title may match too, but then has no field label.
var changedSetting = regexp.MustCompile(`(?:^|; )([a-z_]+): `)

func settingsDetail(p Page, parts []string) string {
	detail := parts[0]
	var words []string
	for _, at := range slices.Backward(changedSetting.FindAllStringSubmatchIndex(detail, -1)) {
		field := detail[at[2]:at[3]]
		from, to, isChange := strings.Cut(detail[at[1]:], " → ")
		if label := p.Optional("field." + field); isChange && label != "" {
			change := label + p.T("format.colon") + settingValue(p, field, from) + " → " + settingValue(p, field, to)
			words, detail = slices.Insert(words, 0, change), detail[:at[0]]
		}
	}
	return detail + strings.Join(words, " · ")
}

func auditActor(p Page, actor string) string {
	if actor == access.Operator().Login {
		return p.T("audit.operator")
	}
	return actor
}
