package bulletin

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// Edition says which printing of a bulletin this is, and what its reader must be told about that.
type Edition struct {
	Number      int
	PublishedAt time.Time    // zero until it is stored
	Corrections []Correction // since the edition before
	Latest      int          // the number of the newest edition

	WordsSetAside  bool // the editor's words might say what is no longer public
	ClassesLeftOut bool // a later edition has other classes' figures
}

// Superseded reports whether there is a later edition.
func (e Edition) Superseded() bool { return e.Number < e.Latest }

// content is the stored form of an edition: the public JSON, and what that leaves out.
type content struct {
	Figures   Bulletin        `json:"figures"`
	First     civil.Day       `json:"first"`
	Last      civil.Day       `json:"last"`
	Trend     []int64         `json:"trend"`
	Closing   bool            `json:"closing"`
	Smallest  int64           `json:"smallest"`
	Mentioned []int64         `json:"mentioned"` // the IDs of the schools and classes, in the order of mentions
	Question  *model.Question `json:"question,omitempty"`
	AsOf      int64           `json:"as_of"`
	Boards    []rankings.Kind `json:"boards"`
	Words     Words           `json:"words,omitzero"`
}

// mentions lists the schools and classes of all honours.
func (b Bulletin) mentions() (all []*Mention) {
	for _, honour := range b.Honours {
		for _, list := range [][]Mention{honour.First, honour.Next} {
			for i := range list {
				all = append(all, &list[i])
			}
		}
	}
	return all
}

func (b Bulletin) encode() string {
	stored := content{
		Figures: b, First: b.First, Last: b.Last, Trend: b.Trend, Closing: b.Closing, Smallest: b.Smallest,
		AsOf: b.asOf, Boards: b.boards, Words: b.Words,
	}
	for _, mention := range b.mentions() {
		stored.Mentioned = append(stored.Mentioned, mention.id)
	}
	if b.Question != nil {
		stored.Question = &b.Question.Question
	}
	return jsonOf(stored)
}

func decode(text string) (Bulletin, error) {
	var stored content
	if err := json.Unmarshal([]byte(text), &stored); err != nil {
		return Bulletin{}, fmt.Errorf("decoding an edition: %w", err)
	}
	b := stored.Figures
	b.First, b.Last, b.Trend, b.Closing, b.Smallest = stored.First, stored.Last, stored.Trend, stored.Closing, stored.Smallest
	b.asOf, b.boards, b.Words = stored.AsOf, stored.Boards, stored.Words
	b.Period, _ = scoring.ParsePeriod(b.Name, 0) // Period.String wrote both names
	if b.Change != nil {
		b.Change.Period, _ = scoring.ParsePeriod(b.Change.Name, 0)
	}
	mentions := b.mentions()
	if len(mentions) != len(stored.Mentioned) || (b.Question == nil) != (stored.Question == nil) {
		return Bulletin{}, fmt.Errorf("an edition of %s is damaged", b.Name)
	}
	for i, mention := range mentions {
		mention.id = stored.Mentioned[i]
	}
	if b.Question != nil {
		b.Question.Question = *stored.Question
	}
	return b, nil
}

func jsonOf(value any) string {
	text, _ := json.Marshal(value) // a bulletin holds nothing that JSON can't
	return string(text)
}

// honoursOfUnit returns the honours of schools, or those of classes.
func (b Bulletin) honoursOfUnit(unit rankings.Unit) []Honour {
	return slices.DeleteFunc(append([]Honour{}, b.Honours...), func(h Honour) bool { return boardOf[h.Feat].Unit() != unit })
}
