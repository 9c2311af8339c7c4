package editconflict

import (
	"errors"
	"maps"
	"testing"

	"daka/services/platform/problem"
)

func TestCheck(t *testing.T) {
	t.Parallel()
	shown := Values{"title": "a", "text": "one\ntwo"}
	for name, c := range map[string]struct {
		typed, saved Values // what the sender changed, and what somebody else saved meanwhile
		merged       Values // nil for no conflict
	}{
		"nobody else saved":         {typed: Values{"title": "b"}},
		"only line endings differ":  {typed: Values{"text": "three"}, saved: Values{"text": "one\r\ntwo"}},
		"both made the same change": {typed: Values{"title": "b"}, saved: Values{"title": "b"}},
		"the form has no digests":   {typed: Values{Field: ""}, saved: Values{"title": "c"}},
		"different fields changed":  {typed: Values{"title": "b"}, saved: Values{"text": "x"}, merged: Values{"title": "b", "text": "x"}},
		"the same field changed":    {typed: Values{"text": "x"}, saved: Values{"text": "y"}, merged: Values{"title": "a", "text": "x"}},
	} {
		t.Run(name, func(t *testing.T) {
			posted, stored := Editing(shown), maps.Clone(shown)
			maps.Copy(posted, c.typed)
			maps.Copy(stored, c.saved)
			err := Check(WithForm(t.Context(), posted), stored)
			if c.merged == nil {
				if err != nil {
					t.Errorf("got %v, want no conflict", err)
				}
				return
			}
			conflict, ok := errors.AsType[*Conflict](err)
			if !ok || !problem.Is(err, problem.Conflict) {
				t.Fatalf("got %v, want a conflict", err)
			}
			c.merged[Field] = Seen(stored)
			if !maps.Equal(conflict.Merged, c.merged) || !maps.Equal(conflict.Newer, c.saved) {
				t.Errorf("got %+v, want newer %v and merged %v", *conflict, c.saved, c.merged)
			}
		})
	}
}
