package problem_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"daka/services/platform/problem"
)

func TestAllFindsTheProblemsInAnError(t *testing.T) {
	t.Parallel()
	taken, required := problem.New(problem.Conflict, "taken"), problem.InField("name", "required")
	for name, c := range map[string]struct {
		err      error
		want     problem.List
		conflict bool
	}{
		"no error":                  {},
		"an empty list":             {err: problem.List{}.Err()},
		"an unexpected error":       {err: errors.New("disk full")},
		"a wrapped problem":         {err: fmt.Errorf("saving: %w", taken), want: problem.List{taken}, conflict: true},
		"a list has its first kind": {err: problem.List{required, taken}.Err(), want: problem.List{required, taken}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := problem.All(c.err); !slices.Equal(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
			if got := problem.Is(c.err, problem.Conflict); got != c.conflict {
				t.Errorf("Is(Conflict) is %t, want %t", got, c.conflict)
			}
		})
	}
}
