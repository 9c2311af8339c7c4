package views

import (
	"slices"
	"strings"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/outcome/bulletin"
)

// Story is a bulletin in words. The bulletin's page, plain text and picture are all made from it.
type Story struct {
	Title, Headline string
	Sections        []StorySection
}

// StorySection is one subject of a story. The first, and the note, have no heading.
type StorySection struct {
	Name       string
	Heading    string
	Paragraphs []string
}

// Text returns the story for pasting into an article.
func (s Story) Text() string {
	blocks := []string{s.Title + "\n" + s.Headline}
	for _, section := range s.Sections {
		blocks = append(blocks, strings.TrimSpace(section.Heading+"\n"+strings.Join(section.Paragraphs, "\n")))
	}
	return strings.Join(blocks, "\n\n")
}

// StoryTexts returns a bulletin's text in each language.
func StoryTexts(c *model.Campaign, b bulletin.Bulletin) map[string]string {
	return map[string]string{Chinese.Tag: Chinese.Story(c, b).Text(), English.Tag: English.Story(c, b).Text()}
}

// StandardStory puts a bulletin's figures into the words that an editor starts from.
func (l *Locale) StandardStory(c *model.Campaign, b bulletin.Bulletin) Story {
	span := string(b.Period.Span)
	story := Story{Title: l.T("bulletin.title_"+span, "Campaign", c.Title, "Number", b.Number), Headline: l.headline(b)}
	var schools, classes []string
	for _, honour := range b.Honours {
		if honour.First[0].Class == "" {
			schools = append(schools, l.honour(honour, span))
		} else {
			classes = append(classes, l.honour(honour, span))
		}
	}
	story.Sections = withoutEmpty([]StorySection{
		{Name: "turnout", Heading: "", Paragraphs: l.turnout(b)},
		{Name: "goal", Heading: l.T("bulletin.goal"), Paragraphs: l.goalReached(b.Goal)},
		{Name: "schools", Heading: l.T("bulletin.schools"), Paragraphs: schools},
		{Name: "classes", Heading: l.T("bulletin.classes"), Paragraphs: classes},
		{Name: "question", Heading: l.T("bulletin.question"), Paragraphs: l.question(b.Question)},
	})
	return story
}

func withoutEmpty(sections []StorySection) []StorySection {
	return slices.DeleteFunc(sections, func(section StorySection) bool { return len(section.Paragraphs) == 0 })
}

func (l *Locale) headline(b bulletin.Bulletin) string {
	switch {
	case b.Checkins == 0 && b.Excused:
		return l.T("headline.rest")
	case b.Checkins == 0:
		return l.T("headline.none")
	case b.Milestone > 0:
		return l.T("headline.milestone", "Count", b.Milestone)
	case b.Record:
		return l.T("headline.record", "Count", b.Students)
	default:
		return l.T("headline."+string(b.Period.Span), "Count", b.Students)
	}
}

func (l *Locale) turnout(b bulletin.Bulletin) []string {
	days, schools := l.Days(b.First, b.Last), l.T("bulletin.school_count", "Count", b.Schools)
	var today, overall []string
	switch {
	case b.Checkins == 0 && b.Excused:
		today = append(today, l.T("bulletin.rested", "Days", days))
	case b.Checkins == 0:
		today = append(today, l.T("bulletin.nobody", "Days", days))
	case b.Period.Span == scoring.Weekly:
		checkins := l.T("bulletin.checkin_count", "Count", b.Checkins)
		today = append(today, l.T("bulletin.week", "Days", days, "Count", b.Students, "Schools", schools, "Checkins", checkins))
	case b.Excused:
		today = append(today, l.T("bulletin.day_off", "Days", days, "Count", b.Students, "Schools", schools))
	default:
		today = append(today, l.T("bulletin.day", "Days", days, "Count", b.Students, "Schools", schools))
	}
	if b.Change != nil && b.Checkins > 0 {
		today = append(today, l.change(b))
	}
	if b.Record {
		today = append(today, l.T("bulletin.record"))
	}
	if b.GrantedDays > 0 {
		today = append(today, l.T("bulletin.granted_"+string(b.Period.Span), "Count", b.GrantedDays))
	}
	switch {
	case b.Milestone > 0 && b.Total > b.Milestone && b.Total > b.Checkins:
		overall = append(overall, l.T("bulletin.milestone", "Milestone", b.Milestone, "Count", b.Total))
	case b.Total > b.Checkins:
		overall = append(overall, l.T("bulletin.total", "Count", b.Total))
	}
	if b.Closing {
		overall = append(overall, l.T("bulletin.over"))
	}
	return slices.DeleteFunc([]string{l.Sentences(today...), l.Sentences(overall...)}, func(text string) bool { return text == "" })
}

func (l *Locale) change(b bulletin.Bulletin) string {
	before := l.T("bulletin.before_" + string(b.Period.Span))
	if b.Change.Period.Last()+1 != b.Period.First {
		before = l.T("bulletin.before_on", "Days", l.ShortPeriod(b.Change.Period))
	}
	switch more := b.Change.Students; {
	case more > 0:
		return l.T("bulletin.more", "Count", more, "Before", before)
	case more < 0:
		return l.T("bulletin.fewer", "Count", -more, "Before", before)
	default:
		return l.T("bulletin.as_many", "Before", before)
	}
}

func (l *Locale) goalReached(goal *bulletin.Goal) []string {
	if goal == nil {
		return nil
	}
	words := []string{l.T("bulletin.goal_"+string(goal.Measure), "Done", goal.Done, "Target", goal.Target)}
	switch {
	case goal.Done >= goal.Target:
		words = append(words, l.T("bulletin.goal_met"))
	case goal.Percent > 0:
		words = append(words, l.T("bulletin.goal_share", "Percent", goal.Percent))
	}
	if goal.Granted > 0 {
		words = append(words, l.T("bulletin.goal_granted", "Count", goal.Granted))
	}
	return []string{l.Sentences(words...)}
}

func (l *Locale) mention(m bulletin.Mention) string {
	if m.Class == "" {
		return m.School
	}
	return l.T("bulletin.class_of", "School", m.School, "Class", m.Class)
}

func (l *Locale) honour(h bulletin.Honour, span string) string {
	var first, next []string
	for _, m := range h.First {
		first = append(first, l.mention(m))
	}
	who, key := l.List(first), "feat."+string(h.Feat)
	if h.Count > len(first) && h.First[0].Class == "" {
		who = l.T("bulletin.among_schools", "Count", h.Count, "Names", who)
	} else if h.Count > len(first) {
		who = l.T("bulletin.among_classes", "Count", h.Count, "Names", who)
	}
	if h.Feat == bulletin.PerfectClasses {
		key += "_" + span
	} else if h.Count > 1 {
		key += "_shared"
	}
	sentences := []string{l.T(key, "Who", who, "Score", Decimal(h.First[0].Score, 2))}
	for _, m := range h.Next {
		next = append(next, l.T("feat."+string(h.Feat)+"_next", "Who", l.mention(m), "Score", Decimal(m.Score, 2)))
	}
	if len(next) > 0 {
		sentences = append(sentences, l.T("bulletin.next", "Who", l.List(next)))
	}
	return l.Sentences(sentences...)
}

func (l *Locale) question(q *bulletin.Question) []string {
	if q == nil {
		return nil
	}
	answer, asked := l.List(q.Answer), l.T("bulletin.asked", "Question", q.Text)
	if q.Truth {
		answer = l.T(map[string]string{"A": "task.truth", "B": "task.falsehood"}[q.Right])
	} else { // the answer may be "all of the above"
		asked = l.Sentences(asked, l.T("bulletin.options", "Options", strings.Join(q.Options, " / ")))
	}
	paragraphs := append(strings.Split(asked, "\n"), l.T("bulletin.answer", "Answer", answer, "Count", q.Correct, "Answers", q.Answers))
	if q.Why != "" {
		paragraphs = append(paragraphs, strings.Split(q.Why, "\n")...)
	}
	return paragraphs
}
