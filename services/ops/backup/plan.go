package backup

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Plan says where scheduled backups go, how often, and how many are kept. The zero value asks for the default: see Resolve.
type Plan struct {
	Off   bool
	Dir   string
	Every time.Duration
	Keep  int

	isDefault bool // the operator didn't name Dir
}

func dailyPlan(dir string) Plan { return Plan{Dir: dir, Every: 24 * time.Hour, Keep: 7} }

// keptFor is how long the plan keeps a backup while none is missed.
func (p Plan) keptFor() time.Duration {
	const century = 100 * 365 * 24 * time.Hour
	return p.Every * min(time.Duration(p.Keep), max(1, century/p.Every))
}

// UnmarshalText reads "off", or DIR[,every=24h][,keep=7].
func (p *Plan) UnmarshalText(text []byte) (err error) {
	parts := strings.Split(string(text), ",")
	if parts[0] == "off" {
		*p = Plan{Off: true}
		if len(parts) > 1 {
			return errors.New("off takes no options; for a folder of that name, write ./off")
		}
		return nil
	}
	*p = dailyPlan(parts[0])
	if len(text) > 0 && (p.Dir == "" || strings.HasPrefix(p.Dir, "every=") || strings.HasPrefix(p.Dir, "keep=")) {
		return errors.New("name the folder first, as in /var/backups/daka,every=6h,keep=28")
	}
	for _, option := range parts[1:] {
		switch name, value, _ := strings.Cut(strings.TrimSpace(option), "="); name {
		case "every":
			if p.Every, err = time.ParseDuration(value); err != nil || p.Every < time.Minute {
				return fmt.Errorf("every=%s isn't a time of a minute or more, such as 30m or 24h", value)
			}
		case "keep":
			if p.Keep, err = strconv.Atoi(value); err != nil || p.Keep < 1 {
				return fmt.Errorf("keep=%s isn't a number of backups, 1 or more", value)
			}
		default:
			return fmt.Errorf("%q isn't every=… or keep=…", option)
		}
	}
	return nil
}

// Resolve applies the default, and makes the folder absolute.
// SQLite is backed up daily unless the plan says otherwise; PostgreSQL usually has backups of its own.
func (p Plan) Resolve(dataDir string, isSQLite bool) (Plan, error) {
	if p.Dir == "" && !p.Off && isSQLite {
		p = dailyPlan(filepath.Join(dataDir, DefaultFolder))
		p.isDefault = true
	}
	if p.Dir == "" {
		return p, nil
	}
	dir, err := filepath.Abs(p.Dir)
	if err != nil {
		return Plan{}, err
	}
	p.Dir = dir
	return p, nil
}
