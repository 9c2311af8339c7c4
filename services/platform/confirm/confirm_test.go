package confirm_test

import (
	"errors"
	"testing"

	"daka/services/platform/confirm"
)

func TestCheck(t *testing.T) {
	t.Parallel()
	now := confirm.DigestOf("ab", "c", []int{4})
	for name, c := range map[string]struct {
		answer confirm.Answer
		want   error
	}{
		"the same preview":        {answer: confirm.To(confirm.DigestOf("ab", "c", []int{4}))},
		"a command":               {answer: confirm.Anything()},
		"no preview":              {want: confirm.ErrUnseen},
		"another effect":          {answer: confirm.To(confirm.DigestOf("ab", "c", []int{5})), want: confirm.ErrChanged},
		"the same text split off": {answer: confirm.To(confirm.DigestOf("a", "bc", []int{4})), want: confirm.ErrChanged},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if err := c.answer.Check(now); !errors.Is(err, c.want) || confirm.Needed(err) != (c.want != nil) {
				t.Errorf("got %v, want %v", err, c.want)
			}
		})
	}
}
