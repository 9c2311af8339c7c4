package views

import (
	"strings"
	"testing"

	"daka/services/domain/model"
)

func TestALinkPreviewNamesNoChild(t *testing.T) {
	t.Parallel()
	for address, want := range map[string]string{
		"/c/read?student=7": "/c/read",
		"/c/read/boards/students/overall?division=2&student=7": "/c/read/boards/students/overall?division=2",
	} {
		page := Page{Locale: English, Address: address, BaseURL: "https://daka.example", Campaign: &model.Campaign{Slug: "read"}}
		var head strings.Builder
		if err := linkPreview(page, "Boards").Render(t.Context(), &head); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(head.String(), `"og:url" content="https://daka.example`+want+`"`) {
			t.Errorf("the preview of %s doesn't lead to %s: %s", address, want, head.String())
		}
	}
}
