package bulletin

import (
	"maps"
	"slices"
	"strings"

	"daka/services/activity/tasks"
	"daka/services/boards/rankings"
	"daka/services/domain/model"
)

// publicNow is what a bulletin may say at the moment of reading.
type publicNow struct {
	campaign         *model.Campaign
	schools, classes map[int64]rankings.Mentionable
	coming           tasks.Coming
}

func (p publicNow) allows(m Mention) bool {
	if m.Class != "" {
		return p.classes[m.id].Allowed
	}
	return p.schools[m.id].Allowed
}

// narrowerThan reports whether any of some boards is no longer public.
func (p publicNow) narrowerThan(boards []rankings.Kind) bool {
	return slices.ContainsFunc(boards, func(kind rankings.Kind) bool { return !kind.Public(p.campaign) })
}

// withhold takes out of an edition whatever has ceased to be public.
func (p publicNow) withhold(b *Bulletin) {
	printed := len(b.Honours)
	// An honour goes whole, since a list with a gap would be false.
	b.Honours = slices.DeleteFunc(b.Honours, func(h Honour) bool {
		return !boardOf[h.Feat].Public(p.campaign) ||
			slices.ContainsFunc(slices.Concat(h.First, h.Next), func(m Mention) bool { return !p.allows(m) })
	})
	// Free text can't be searched for a ranking, so it all gives way to the standard wording.
	if len(b.Honours) < printed || p.narrowerThan(b.boards) ||
		slices.ContainsFunc(b.Words.Schools, func(id int64) bool { return !p.schools[id].Allowed }) ||
		slices.ContainsFunc(b.Words.Classes, func(id int64) bool { return !p.classes[id].Allowed }) {
		b.Edition.WordsSetAside, b.Words = len(b.Words.Parts) > 0, Words{}
	}
	if b.Question != nil && p.coming.Hides(b.Question.Question) { // it was brought back after the edition was published
		b.Question = nil
		delete(b.Words.Parts, "question")
	}
	if p.campaign.Purged() {
		b.Question = nil
		if b.Goal != nil && b.Goal.Measure == model.MinuteGoal {
			b.Goal = nil
		}
	}
}

// leaveOutClasses takes the classes out of an edition, if the latest one has other figures for them. Side by side, the two would
// show which class moved when one child's row did.
func (b *Bulletin) leaveOutClasses(latest Bulletin) {
	classes := b.honoursOfUnit(rankings.Class)
	if len(classes) == 0 || jsonOf(classes) == jsonOf(latest.honoursOfUnit(rankings.Class)) {
		return
	}
	mentions := b.mentions()
	maps.DeleteFunc(b.Words.Parts, func(_, text string) bool {
		return slices.ContainsFunc(mentions, func(m *Mention) bool { return m.Class != "" && strings.Contains(text, m.Class) })
	})
	b.Honours, b.Edition.ClassesLeftOut = b.honoursOfUnit(rankings.School), true
}
