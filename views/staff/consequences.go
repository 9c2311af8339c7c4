package staff

import "daka/services/core/campaigns"

// consequencesOf lists what new settings would do, the most serious first. The list is never empty.
func consequencesOf(p Page, effect campaigns.Effect) (texts []string) {
	say := func(when bool, key string, values ...any) {
		if when {
			texts = append(texts, p.T("consequence."+key, values...))
		}
	}
	if effect.Students > 0 {
		texts = append(texts, p.T("settings.effect", "Count", effect.Students))
	}
	say(effect.EndsProvisional, "provisional")
	say(effect.Revealed.Entries > 0, "revealed", "Count", effect.Revealed.Entries, "Students", effect.Revealed.Students)
	say(effect.Withdrawn.Entries > 0, "withdrawn", "Count", effect.Withdrawn.Entries, "Students", effect.Withdrawn.Students)
	for _, board := range effect.Boards {
		name := p.T("board." + board.Board)
		say(board.Hidden, "hidden", "Board", name)
		say(board.Then == 0 && !board.Hidden, "emptied", "Board", name, "Now", board.Now)
		say(board.Then > 0, "resized", "Board", name, "Now", board.Now, "Then", board.Then)
	}
	for _, change := range effect.Redrawing.Changes {
		was, now := change.Was.Name, change.Now.Name
		switch change.Kind {
		case campaigns.DivisionRegraded:
			grades := spanInWords(p, gradeName(p, change.Now.From), gradeName(p, change.Now.To))
			say(change.Tasks > 0, "division_regraded", "Name", now, "Count", change.Tasks, "Grades", grades)
			say(change.Questions > 0, "bank_regraded", "Name", now, "Count", change.Questions, "Grades", grades)
		case campaigns.DivisionRenamed:
			say(true, "division_renamed", "Name", was, "New", now)
		case campaigns.DivisionEnded:
			say(change.Tasks > 0, "division_set_aside", "Name", was, "Count", change.Tasks)
			say(change.Questions > 0, "bank_set_aside", "Name", was, "Count", change.Questions)
			say(now == "", "lost_division", "Name", was)
			say(now != "", "division_leads_on", "Name", was, "New", now)
		case campaigns.DivisionAdded:
			say(change.Tasks > 0, "division_returns", "Name", now, "Count", change.Tasks)
			say(change.Questions > 0, "bank_returns", "Name", now, "Count", change.Questions)
			say(change.Tasks+change.Questions == 0 && effect.Redrawing.HasTasks, "division_without_tasks", "Name", now)
		}
	}
	say(effect.Redrawing.HasAwards, "division_awards")
	say(effect.FinisherDays > 0, "finishers", "Count", effect.FinisherDays)
	if goal := effect.Goal; goal != nil {
		amount := func(target int64) string { return p.T("goal_amount."+string(goal.Measure), "Count", target) }
		say(goal.EachThen < goal.EachNow, "goals_lowered", "Now", amount(goal.EachNow), "Then", amount(goal.EachThen))
		say(goal.EachThen > goal.EachNow, "goals_raised", "Now", amount(goal.EachNow), "Then", amount(goal.EachThen))
		say(goal.EachThen == goal.EachNow, "goals_stay", "Now", amount(goal.EachNow))
		say(goal.CityThen != goal.CityNow, "city_goal", "Now", amount(goal.CityNow), "Then", amount(goal.CityThen))
		say(goal.CityThen == goal.CityNow && goal.CityNow > 0, "city_goal_stays", "Now", amount(goal.CityNow))
	}
	if effect.Students == 0 {
		texts = append(texts, p.T("settings.no_effect"))
	}
	say(!effect.Cutoff.IsZero(), "cutoff", "Time", p.Instant(effect.Cutoff, p.Campaign.Zone))
	return texts
}
