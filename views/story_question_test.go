package views

import (
	"slices"
	"testing"

	"daka/services/domain/model"
	"daka/services/outcome/bulletin"
)

func TestABulletinKeepsAQuestionsLines(t *testing.T) {
	t.Parallel()
	got := English.question(&bulletin.Question{Question: model.Question{Truth: true, Right: "A"}, Text: "One\nTwo", Why: "Three\nFour"})
	if len(got) != 5 || !slices.Equal(got[:2], []string{"“One", "Two”"}) || !slices.Equal(got[3:], []string{"Three", "Four"}) {
		t.Errorf("got %q", got)
	}
}
