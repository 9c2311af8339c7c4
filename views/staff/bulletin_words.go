package staff

import (
	"slices"
	"strings"
	"unicode"

	"daka/services/domain/model"
	"daka/services/outcome/bulletin"
	"daka/views"
)

// ProofForm fills the form that publishes a desk's proof. An editor's earlier words stay wherever they are safe to keep.
func ProofForm(c *model.Campaign, desk bulletin.Desk) map[string]string {
	if desk.Proof == nil {
		return map[string]string{}
	}
	values := views.StoryParts(c, desk.Proof.Bulletin)
	if len(desk.Editions) > 0 {
		last := desk.Editions[len(desk.Editions)-1]
		was := views.StoryParts(c, last)
		for part, text := range last.Words.Parts {
			safe := text == "" || was[part] == values[part]
			if strings.HasPrefix(part, bulletin.Headline) && len(desk.Changes) > 0 { // a headline may quote any section
				safe = (safe || len(last.Words.Schools) == 0) && !strings.ContainsFunc(text, isNumeral)
			}
			if safe {
				values[part] = text
			}
		}
	}
	values["proof"] = desk.Proof.Token
	return values
}

func isNumeral(r rune) bool { return unicode.IsDigit(r) || strings.ContainsRune("十百千万", r) }

// earlierWords returns what an editor wrote in one part of the last edition, if the figures have changed since.
func earlierWords(desk bulletin.Desk, part string) string {
	if len(desk.Changes) == 0 {
		return ""
	}
	return desk.Editions[len(desk.Editions)-1].Words.Parts[part]
}

// rewordedSections lists the last edition's sections that have earlierWords in a language.
func rewordedSections(c *model.Campaign, desk bulletin.Desk, language *views.Locale) []views.StorySection {
	if len(desk.Editions) == 0 {
		return nil
	}
	return slices.DeleteFunc(language.StandardStory(c, desk.Editions[len(desk.Editions)-1]).Sections, func(s views.StorySection) bool {
		return earlierWords(desk, bulletin.Part(s.Name, language.Tag)) == ""
	})
}

func hasEarlierWords(c *model.Campaign, desk bulletin.Desk, language *views.Locale) bool {
	return earlierWords(desk, bulletin.Part(bulletin.Headline, language.Tag)) != "" || len(rewordedSections(c, desk, language)) > 0
}
