package results_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/outcome/results"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
)

func (e ended) fixDraw(knownAt string) error {
	return e.Results.FixDraw(e.Ctx, operator, e.campaign(), map[string]string{"source": "虚构的收盘点位", "known_at": knownAt})
}

// newDrawn returns a campaign whose lots are drawn for one award, which goes to the top ranks.
func newDrawn(t *testing.T, top string) ended {
	e := newEnded(apptest.Open(t, apptest.Stores{}))
	e.announce()
	e.tier("金奖", "students", "rank", top, model.TiesDrawLots)
	e.Must(e.fixDraw("2026-12-11T15:00"))
	e.Clock.Set("2026-12-11T15:00:00+08:00")
	e.Must(e.Results.SeedDraw(e.Ctx, operator, e.id, "7"))
	return e
}

// runDocumentedMethod runs the script that the manual gives to anyone who wants to check a draw.
func runDocumentedMethod(t *testing.T, candidates string) []string {
	manual, err := os.ReadFile("../../../docs/campaigns/results.md")
	testenv.Must(t, err)
	_, script, _ := strings.Cut(string(manual), "```sh\n")
	script, _, _ = strings.Cut(script, "```")
	shell := exec.CommandContext(t.Context(), "sh", "-c", script)
	shell.Dir = t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(shell.Dir, "candidates.txt"), []byte(candidates), 0o600))
	output, err := shell.Output()
	testenv.Must(t, err)
	return strings.Split(strings.TrimSpace(string(output)), "\n")
}

func TestAnyoneCanWorkOutADraw(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		e := newEnded(app)
		e.announce()
		app.Case(t, "a draw needs a tie", func(t *testing.T) {
			apptest.Refused(t, e.fixDraw("2026-12-11T15:00"), "draw_needless")
		})
		e.tier("金奖", "students", "rank", "2", model.TiesDrawLots)
		e.tier("银奖", "students", "rank", "4", model.TiesDrawLots)
		app.Case(t, "the list is fixed once, before the seed is known", func(t *testing.T) {
			apptest.Refused(t, e.confirm(), "draw_needed")
			apptest.Refused(t, e.fixDraw("2026-12-10T11:00"), "draw_known_already")
			e.Must(e.fixDraw("2026-12-11T15:00"))
			apptest.Refused(t, e.fixDraw("2026-12-11T15:00"), "draw_exists")
		})
		app.Case(t, "the seed is entered once, when it is known", func(t *testing.T) {
			apptest.Refused(t, e.Results.SeedDraw(e.Ctx, operator, e.id, "1"), "draw_too_early")
			apptest.Refused(t, e.confirm(), "draw_needed")
			e.Clock.Set("2026-12-11T15:00:00+08:00")
			e.Must(e.Results.SeedDraw(e.Ctx, operator, e.id, " ３４１２.０７ "))
			apptest.Refused(t, e.Results.SeedDraw(e.Ctx, operator, e.id, "2"), "draw_seeded")
			e.Must(e.confirm())
		})
		draw := e.awards().Draw()
		files, err := e.Results.Files(e.Ctx, e.id, draw.ID)
		e.Must(err)
		app.Case(t, "the hash is that of the candidates", func(t *testing.T) {
			equal(t, fmt.Sprintf("%x", sha256.Sum256([]byte(files.Candidates))), draw.Hash)
		})
		lines := strings.Split(strings.TrimSpace(files.Candidates), "\n")
		t.Run("the candidates' file states the places", func(t *testing.T) {
			equal(t, lines[1], "# students 20: the first 3 of 5 are in the top 4")
		})
		lines = lines[2:]
		ticket := func(line string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(draw.Hash+" 3412.07 "+line))) }
		slices.SortFunc(lines, func(a, b string) int { return strings.Compare(ticket(a), ticket(b)) })
		t.Run("the documented method gives the order", func(t *testing.T) {
			equal(t, strings.HasPrefix(files.Order, lines[0]+" "+ticket(lines[0])+" 1\n"), true)
			for i, line := range runDocumentedMethod(t, files.Candidates) {
				equal(t, line, lines[i]+" "+ticket(lines[i]))
			}
		})
		app.Case(t, "the awards follow the order", func(t *testing.T) {
			for _, student := range e.students[1:6] {
				own, err := e.Results.Own(e.Ctx, e.campaign(), student, scoring.History{Overall: 20})
				e.Must(err)
				award := ""
				if own.Certificate != nil {
					award = own.Certificate.Award
				}
				equal(t, award, []string{"金奖", "银奖", "银奖", "", ""}[slices.Index(lines, "students 20 "+own.LotNumber)])
			}
		})
	})
}

func TestACorrectionAfterTheListIsFixedNeedsANewDraw(t *testing.T) {
	t.Parallel()
	e := newDrawn(t, "2")
	e.Must(e.adjust(e.students[6], "10"))
	apptest.Refused(t, e.confirm(), "draw_outdated")
	e.Must(e.Results.WithdrawDraw(e.Ctx, operator, e.id))
	e.Must(e.fixDraw("2026-12-12T15:00"))
	draws := e.awards().Draws
	equal(t, len(draws) == 2 && draws[1].WithdrawnAt != 0 && draws[0].Hash != draws[1].Hash, true)
}

func TestTheNextInOrderTakesThePlaceOfADeletedWinner(t *testing.T) {
	t.Parallel()
	e := newDrawn(t, "2")
	files, err := e.Results.Files(e.Ctx, e.id, e.awards().Draw().ID)
	e.Must(err)
	own := func(student model.Student) results.Own {
		own, err := e.Results.Own(e.Ctx, e.campaign(), student, scoring.History{Overall: 20})
		e.Must(err)
		return own
	}
	tied := slices.SortedFunc(slices.Values(e.students[1:6]), func(a, b model.Student) int {
		return strings.Index(files.Order, own(a).LotNumber) - strings.Index(files.Order, own(b).LotNumber)
	})
	e.Must(e.Students.Delete(e.Ctx, tied[0], true))
	e.Must(e.confirm())
	for place, student := range tied[1:] {
		honour := own(student).Certificate
		equal(t, honour != nil && honour.Award == "金奖", place == 0)
	}
}

func TestADrawStandsWhenADeletionLeavesRoomForAWholeTie(t *testing.T) {
	t.Parallel()
	e := newDrawn(t, "5")
	e.Must(e.Students.Delete(e.Ctx, e.students[1], true))
	e.Must(e.confirm())
	for _, student := range e.students[2:6] {
		own, err := e.Results.Own(e.Ctx, e.campaign(), student, scoring.History{Overall: 20})
		e.Must(err)
		equal(t, own.Certificate != nil && own.Certificate.Award == "金奖", true)
	}
}

func TestACorrectionThatChangesTheNumberOfPlacesNeedsANewDraw(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		student int
		credits []string // for each day
	}{
		"one rises above the tie from below": {student: 6, credits: []string{"30"}},
		"one rises out of the tie":           {student: 1, credits: []string{"30"}},
		"the leader falls below the tie":     {student: 0, credits: []string{"-20", "-15"}},
	} {
		t.Run(name, func(t *testing.T) {
			e := newDrawn(t, "3")
			for day, credits := range c.credits {
				e.Must(e.adjustOn(fmt.Sprint("2026-12-0", day+1), e.students[c.student], credits))
			}
			apptest.Refused(t, e.confirm(), "draw_outdated")
		})
	}
}

func TestADrawStandsWhenSomeoneAboveTheTieIsDeleted(t *testing.T) {
	t.Parallel()
	e := newDrawn(t, "3")
	e.Must(e.Students.Delete(e.Ctx, e.students[0], true))
	e.Must(e.confirm())
	equal(t, strings.Count(e.winners(operator), "金奖"), 3)
}
