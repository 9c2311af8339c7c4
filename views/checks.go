package views

import "daka/services/outcome/today"

// namedDays is how many days without a task a warning names.
const namedDays = 3

// Check is one line of the checklist for publishing.
type Check struct {
	Name    string // its title is the message check.NAME
	Warning string // empty if all is well
}

// Checks words the checklist for publishing, for pages and commands.
func (l *Locale) Checks(c *today.Checks) []Check {
	var dates []string
	for _, day := range c.DaysWithoutTask[:min(len(c.DaysWithoutTask), namedDays)] {
		dates = append(dates, l.ShortDate(day))
	}
	var checks []Check
	add := func(name string, failed bool, values ...any) {
		check := Check{Name: name}
		if failed {
			check.Warning = l.T("check_warning."+name, values...)
		}
		checks = append(checks, check)
	}
	if c.DaysGone > 0 {
		add("dates", true, "Count", c.DaysGone)
	}
	add("tasks", len(dates) > 0, "Count", len(c.DaysWithoutTask), "Days", l.List(dates))
	add("grades", c.Ungraded > 0, "Count", c.Ungraded)
	add("address", c.NoAddress)
	add("backups", c.NoBackups)
	return checks
}
