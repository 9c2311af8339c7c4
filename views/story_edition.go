package views

import (
	"strings"

	"daka/services/domain/model"
	"daka/services/outcome/bulletin"
)

// StoryParts returns the standard wording of each part of a bulletin that an editor may change, by bulletin.Part.
func StoryParts(c *model.Campaign, b bulletin.Bulletin) map[string]string {
	parts := map[string]string{}
	for _, l := range []*Locale{Chinese, English} {
		story := l.StandardStory(c, b)
		parts[bulletin.Part(bulletin.Headline, l.Tag)] = story.Headline
		for _, section := range story.Sections {
			parts[bulletin.Part(section.Name, l.Tag)] = strings.Join(section.Paragraphs, "\n")
		}
	}
	return parts
}

// Story puts an edition into words: an editor's where there are any, and then the notes that no editor can remove.
func (l *Locale) Story(c *model.Campaign, b bulletin.Bulletin) Story {
	story := l.StandardStory(c, b)
	if headline, edited := b.Words.Parts[bulletin.Part(bulletin.Headline, l.Tag)]; edited {
		story.Headline = headline
	}
	for i, section := range story.Sections {
		if text, edited := b.Words.Parts[bulletin.Part(section.Name, l.Tag)]; edited {
			story.Sections[i].Paragraphs = strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
		}
	}
	story.Sections = withoutEmpty(append(story.Sections, StorySection{Name: "note", Paragraphs: l.StoryNote(b)},
		StorySection{Name: "edition", Heading: l.T("edition.heading"), Paragraphs: l.edition(c, b.Edition)}))
	return story
}

// StoryNote says who isn't compared.
func (l *Locale) StoryNote(b bulletin.Bulletin) (paragraphs []string) {
	if len(b.Honours) > 0 {
		paragraphs = append(paragraphs, l.T("bulletin.note", "Count", b.Smallest))
	}
	if b.GrantedLeftOut {
		paragraphs = append(paragraphs, l.T("bulletin.note_granted"))
	}
	return paragraphs
}

func (l *Locale) edition(c *model.Campaign, e bulletin.Edition) (paragraphs []string) {
	if e.Number > 1 {
		intro := l.T("edition.number", "Number", e.Number)
		if !e.PublishedAt.IsZero() {
			intro = l.T("edition.dated", "Number", e.Number, "Time", l.Instant(e.PublishedAt, c.Zone))
		}
		changes := l.Corrections(e.Corrections)
		if len(changes) == 0 {
			changes = []string{l.T("edition.replaces")}
		}
		paragraphs = append(paragraphs, l.Sentences(append([]string{intro}, changes...)...))
	}
	if e.Superseded() {
		paragraphs = append(paragraphs, l.T("edition.superseded", "Number", e.Latest))
	}
	if e.ClassesLeftOut {
		paragraphs = append(paragraphs, l.T("edition.classes_left_out"))
	}
	if e.WordsSetAside {
		paragraphs = append(paragraphs, l.T("edition.words_set_aside"))
	}
	return paragraphs
}

// Corrections says what differs between two editions, in one sentence for each difference.
func (l *Locale) Corrections(list []bulletin.Correction) (sentences []string) {
	for _, c := range list {
		if c.From == c.To {
			sentences = append(sentences, l.T("correction."+c.What))
		} else {
			sentences = append(sentences, l.T("correction."+c.What, "From", c.From, "To", c.To))
		}
	}
	return sentences
}
