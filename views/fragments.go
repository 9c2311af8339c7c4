package views

import (
	"context"
	"io"
	"strings"

	"github.com/a-h/templ"

	"daka/services/memo"
)

// Repeated keeps the HTML of a small component that many pages repeat. The component must depend on its key alone.
func Repeated[Key comparable](component func(Key) templ.Component) func(Key) templ.Component {
	const keptBytes = 1 << 20
	kept := memo.New[Key, struct{}](keptBytes, func(html string) int { return len(html) })
	return func(key Key) templ.Component {
		return templ.ComponentFunc(func(ctx context.Context, out io.Writer) error {
			html, err := kept.Get(key, struct{}{}, func() (string, error) {
				var rendered strings.Builder
				// Other readers may be waiting for it, so one reader's leaving mustn't stop it.
				err := component(key).Render(context.WithoutCancel(ctx), &rendered)
				return rendered.String(), err
			})
			if err == nil {
				_, err = io.WriteString(out, html)
			}
			return err
		})
	}
}
