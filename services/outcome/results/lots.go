package results

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"daka/services/boards/rankings"
	"daka/services/domain/model"
)

// The method in this file is public, in docs/campaigns/results.md. A stored draw must always give the same order.

func hashOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// lotNumber identifies a candidate in public. For a student it is a keyed hash, which reveals nothing about who they are.
func (s *Service) lotNumber(board string, memberID int64) string {
	id := strconv.FormatInt(memberID, 10)
	if rankings.ParseAwardBoard(board).Kind.Unit() != rankings.Student {
		return id
	}
	return fmt.Sprintf("%x", s.Keys.Hash("lot numbers", id)[:8])
}

func (s *Service) candidateLine(p model.Placing) string {
	return fmt.Sprintf("%s %d %s", p.Board, p.Score, s.lotNumber(p.Board, p.MemberID))
}

// inDraw reports whether a placing is in a tie that is decided by lots. The cuts must be those of the placing's award board.
func inDraw(cuts []Cut, p model.Placing) bool {
	return slices.ContainsFunc(cuts, func(cut Cut) bool { return cut.ByLots() && cut.Score == p.Score })
}

// candidates returns the candidate list for a draw, or "" if no draw is needed. The list begins with the number of places, so that the
// published hash fixes those too.
func (s *Service) candidates(cuts []Cut, placings []model.Placing) string {
	var places, lines []string
	for _, cut := range cuts {
		if cut.ByLots() {
			places = append(places,
				fmt.Sprintf("# %s %d: the first %d of %d are in the top %d\n", cut.AwardBoard, cut.Score, cut.Places, cut.Tied, cut.Bound))
		}
	}
	awardBoards := byAwardBoard(cuts)
	for _, placing := range placings {
		if inDraw(awardBoards[placing.Board], placing) {
			lines = append(lines, s.candidateLine(placing)+"\n")
		}
	}
	slices.Sort(lines)
	return strings.Join(append(places, lines...), "")
}

// listIsPublic reports whether every board in a candidate list is public. A list states scores and ranks, and matches its
// published hash only as a whole.
func listIsPublic(campaign *model.Campaign, candidates string) bool {
	for line := range strings.Lines(candidates) {
		boundary, found := strings.CutPrefix(line, "# ")
		if !found {
			break // the boundaries come first, and name every board
		}
		if board, _, _ := strings.Cut(boundary, " "); !rankings.ParseAwardBoard(board).Kind.Public(campaign) {
			return false
		}
	}
	return true
}

var placeCounts = regexp.MustCompile(`the first (\d+) of \d+`)

// placesOf returns, for each award boundary in a candidate list, how many places are left for its tie.
func placesOf(candidates string) map[string]int {
	places := map[string]int{}
	for line := range strings.Lines(candidates) {
		if match := placeCounts.FindStringSubmatch(line); match != nil {
			places[placeCounts.ReplaceAllString(line, "")], _ = strconv.Atoi(match[1]) // the pattern takes only digits
		}
	}
	return places
}

// termsOf returns the set of a candidate list's lines, without the counts that change when someone leaves.
func termsOf(candidates string) map[string]bool {
	terms := map[string]bool{}
	for line := range strings.Lines(placeCounts.ReplaceAllString(candidates, "")) {
		terms[strings.TrimSuffix(line, "\n")] = true
	}
	return terms
}

// covers reports whether a draw among the fixed list can still decide among the current candidates. Someone may have left a tie, since one
// guardian's deletion mustn't undo a published draw, but nobody may have joined one.
func covers(fixed, candidates string, cuts []Cut) bool {
	if !isAmong(candidates, fixed) {
		return false
	}
	now := termsOf(candidates)
	for term := range termsOf(fixed) {
		if strings.HasPrefix(term, "#") && !now[term] && !slices.ContainsFunc(cuts, func(cut Cut) bool { return cut.outgrew(term) }) {
			return false
		}
	}
	return true
}

// isAmong reports whether the fixed list has every candidate and boundary of another.
func isAmong(candidates, fixed string) bool {
	before := termsOf(fixed)
	for term := range termsOf(candidates) {
		if !before[term] {
			return false
		}
	}
	return true
}

// outgrew reports whether a boundary line belongs to this cut, and the cut no longer needs its draw because the whole tie now fits.
func (c Cut) outgrew(term string) bool {
	return c.Measure == model.ByRank && c.Ties == model.TiesDrawLots && !c.Contested &&
		strings.HasPrefix(term, "# "+c.AwardBoard.String()+" ") && strings.HasSuffix(term, fmt.Sprint(" top ", c.Bound))
}

// lot is one candidate's outcome.
type lot struct {
	line, ticket string
	place        int64 // among the candidates of the same board and score, from 0
}

func (l lot) tie() string { return l.line[:strings.LastIndexByte(l.line, ' ')] }

// drawLots orders each tie in a list by its tickets.
func drawLots(candidates, seed string) []lot {
	prefix := hashOf(candidates) + " " + seed + " "
	var lots []lot
	for line := range strings.Lines(candidates) {
		line = strings.TrimSuffix(line, "\n")
		if !strings.HasPrefix(line, "#") {
			lots = append(lots, lot{line: line, ticket: hashOf(prefix + line)})
		}
	}
	slices.SortFunc(lots, func(a, b lot) int {
		if order := strings.Compare(a.tie(), b.tie()); order != 0 {
			return order
		}
		return strings.Compare(a.ticket, b.ticket)
	})
	for i := 1; i < len(lots); i++ {
		if lots[i].tie() == lots[i-1].tie() {
			lots[i].place = lots[i-1].place + 1
		}
	}
	return lots
}
