package rankings_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/sheet"
	"daka/services/storage/boardstore"
)

func (w *world) compare() {
	view, err := w.Rankings.View(w.Ctx, w.campaign)
	w.Must(err)
	filter := rankings.Query{Division: []string{"", "低", "高"}[w.draw("division", 0, 2)]}
	if w.draw("one district", 0, 2) == 2 {
		filter.District = w.districts[w.drawStudent().School]
	}
	periods, kinds := w.periods(), rankings.Kinds()
	for _, name := range periods {
		filter.Period, err = rankings.ParsePeriod(w.campaign, name, view.Current())
		w.Must(err)
		for _, filter.Kind = range kinds {
			w.compareBoard(view, filter.Fitted())
		}
		w.comparePlace(view, filter.Period, w.drawStudent().ID)
	}
	filter.Kind = kinds[w.draw("exported kind", 0, len(kinds)-1)]
	w.compareExport(filter.Fitted(), periods[w.draw("exported period", 0, len(periods)-1)])
}

func (w *world) compareBoard(view rankings.View, query rankings.Query) {
	got, err := view.Board(w.Ctx, query)
	w.Must(err)
	scores := w.publicScores(string(query.Kind), query.Period.String(), query.District, query.Division)
	total, shown := len(scores), min(len(scores), query.Kind.Rows(w.campaign))
	if got.Total != int64(total) || len(got.Rows) != shown {
		w.t.Fatalf("%v: got %v of %d, want %d of %v", query, got.Rows, got.Total, shown, scores)
	}
	_, ended := w.shownDays()
	lastEnded, _ := civil.ParseDay(nameOf(ended))
	order, left := boardstore.TieBreaker{Salt: w.campaign.TieSalt, Day: int64(lastEnded)}.Order(query.Period.String()), maps.Clone(scores)
	var last boardstore.Member
	for i, row := range got.Rows {
		name, member := row.School+row.Name, boardstore.Member{ID: row.ID, Score: row.Score}
		if query.Kind == rankings.Students {
			name = fmt.Sprint(row.ID)
		}
		if row.Score != left[name] || row.Rank != rankAmong(scores, row.Score) || i > 0 && order.Compare(last, member) >= 0 {
			w.t.Fatalf("%v: got %v, want the top of %v", query, got.Rows, scores)
		}
		last = member
		delete(left, name)
	}
	var moreTied int64
	for name, score := range left {
		id, _ := strconv.ParseInt(name, 10, 64)
		if score > last.Score || id != 0 && order.Compare(boardstore.Member{ID: id, Score: score}, last) < 0 {
			w.t.Fatalf("%v: %v leaves out %s of %v", query, got.Rows, name, scores)
		}
		if score == last.Score {
			moreTied++
		}
	}
	if got.MoreTied != moreTied {
		w.t.Fatalf("%v: %d more tied, want %d", query, got.MoreTied, moreTied)
	}
	if tie, found := got.Overflow(); found && query.Kind == rankings.Students {
		schools := map[string]bool{}
		for id, p := range w.pupils {
			if scores[fmt.Sprint(id)] == last.Score {
				schools[p.school] = true
			}
		}
		if tie.Schools != int64(len(schools)) {
			w.t.Fatalf("%v: the tie is from %d schools, want %v", query, tie.Schools, schools)
		}
	}
}

func (w *world) comparePlace(view rankings.View, period scoring.Period, student int64) {
	got, err := view.Place(w.Ctx, student, period)
	w.Must(err)
	scores := w.scores("students", period.String(), "", "")
	want := rankings.Place{Total: int64(len(scores)), Score: scores[fmt.Sprint(student)]}
	if want.Score > 0 {
		want.Rank = rankAmong(scores, want.Score)
	}
	for _, score := range scores {
		if score > want.Score && (want.Gap == 0 || score-want.Score < want.Gap) {
			want.Gap = score - want.Score
		}
	}
	if got != want {
		w.t.Fatalf("%v: student %d stands at %+v, want %+v", period, student, got, want)
	}
}

func (w *world) compareExport(query rankings.Query, period string) {
	asked := rankings.ExportRequest{Kind: query.Kind, Period: period, District: query.District, Division: query.Division}
	file := w.CSV(func(out sheet.Writer) error {
		return w.BoardExports.Write(w.Ctx, access.Operator(), w.campaign, asked, out, nil)
	})
	var got, want []string
	for _, line := range strings.Split(strings.TrimSpace(file), "\n")[1:] {
		cells := strings.Split(line, ",")
		got = append(got, cells[0]+":"+cells[len(cells)-1])
	}
	scores := w.scores(string(query.Kind), period, query.District, query.Division)
	for _, score := range slices.Backward(slices.Sorted(maps.Values(scores))) {
		want = append(want, fmt.Sprint(rankAmong(scores, score), ":", query.Kind.Credits(score)))
	}
	if !slices.Equal(got, want) {
		w.t.Fatalf("%+v: exported %v, want %v", asked, got, want)
	}
}
