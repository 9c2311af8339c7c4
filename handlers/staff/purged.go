package staff

import "daka/services/core/campaigns"

// UntilPurged wraps a page or a download that is made from students' records. After a purge it would be empty, or all zeros.
func UntilPurged(next func(Request) error) func(Request) error {
	return func(r Request) error {
		if err := campaigns.RefuseIfPurged(r.campaign); err != nil {
			return err
		}
		return next(r)
	}
}
