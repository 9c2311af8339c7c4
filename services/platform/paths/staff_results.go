package paths

// Statistics shows participation.
func (s StaffPages) Statistics() string { return s.at("/statistics") }

// Arrivals lists a day's check-ins in their order.
func (s StaffPages) Arrivals() string { return s.at("/statistics/arrivals") }

// ExportArrivals is Arrivals as a file.
func (s StaffPages) ExportArrivals() string { return s.at("/statistics/export/arrivals") }

// ExportBoard is a whole board as a file.
func (s StaffPages) ExportBoard() string { return s.at("/statistics/export/board") }

// ExportCheckins is the ledger as a file.
func (s StaffPages) ExportCheckins() string { return s.at("/statistics/export/checkins") }

// ExportStatistics is one table of Statistics as a file.
func (s StaffPages) ExportStatistics(table string) string {
	return s.at("/statistics/export" + segment(table))
}

// DayGrants grants a day to an area, and lists the days that were granted.
func (s StaffPages) DayGrants() string { return s.at("/granted-days") }

// ReverseDayGrant takes a granted day back.
func (s StaffPages) ReverseDayGrant(id int64) string {
	return s.at("/granted-days" + idSegment(id) + "/reverse")
}

// Report sums the campaign up.
func (s StaffPages) Report() string { return s.at("/report") }

// ExportReport is Report as a file.
func (s StaffPages) ExportReport() string { return s.at("/report/export") }

// Review lists the flags and the rulings.
func (s StaffPages) Review() string { return s.at("/review") }

// ExportReview is the open flags as a file.
func (s StaffPages) ExportReview() string { return s.at("/review/export") }

// ReviewCase shows the evidence on a school or its "class_id", and takes a ruling.
func (s StaffPages) ReviewCase(schoolID int64) string {
	return s.at("/review/schools" + idSegment(schoolID))
}

// PreviewRuling shows what a ruling would change.
func (s StaffPages) PreviewRuling(schoolID int64) string {
	return s.at("/review/schools" + idSegment(schoolID) + "/preview")
}

// ReverseRuling reverses a ruling.
func (s StaffPages) ReverseRuling(rulingID int64) string {
	return s.at("/review/rulings" + idSegment(rulingID) + "/reverse")
}

// Results leads through closing the campaign.
func (s StaffPages) Results() string { return s.at("/results") }

// Winners is the winners as a file.
func (s StaffPages) Winners() string { return s.at("/results/winners") }

// ProvisionalWinners lists those who stand to win.
func (s StaffPages) ProvisionalWinners() string { return s.at("/results/provisional") }

// Picks lists whom the judges picked for an award, and takes another.
func (s StaffPages) Picks(tierID int64) string {
	return s.at("/results/tiers" + idSegment(tierID) + "/picks")
}

// RemovePick removes one of the judges' picks.
func (s StaffPages) RemovePick(tierID, pickID int64) string {
	return s.Picks(tierID) + idSegment(pickID) + "/remove"
}

// DrawFile is one of the files by which a draw can be checked, even if they aren't public.
func (s StaffPages) DrawFile(drawID int64, file string) string {
	return s.at("/results/draws" + idSegment(drawID) + segment(file))
}

// Certificates prints certificates.
func (s StaffPages) Certificates() string { return s.at("/results/certificates") }

// CertificateDesign edits the certificates' wording, signature and seal.
func (s StaffPages) CertificateDesign() string { return s.at("/results/design") }

// Specimens prints a certificate of each kind, with invented names.
func (s StaffPages) Specimens() string { return s.at("/results/design/specimens") }

// AnnounceResults publishes provisional results.
func (s StaffPages) AnnounceResults() string { return s.at("/results/announce") }

// Finishers sets the days that a finisher needs.
func (s StaffPages) Finishers() string { return s.at("/results/finishers") }

// AddTier adds an award.
func (s StaffPages) AddTier() string { return s.at("/results/tiers") }

// DecideTies says how an award treats a tie.
func (s StaffPages) DecideTies(tierID int64) string {
	return s.at("/results/tiers" + idSegment(tierID))
}

// RemoveTier removes an award.
func (s StaffPages) RemoveTier(tierID int64) string {
	return s.at("/results/tiers" + idSegment(tierID) + "/remove")
}

// FixDraw fixes a draw's candidates and its source of chance.
func (s StaffPages) FixDraw() string { return s.at("/results/draw") }

// SeedDraw takes a draw's seed.
func (s StaffPages) SeedDraw() string { return s.at("/results/seed") }

// WithdrawDraw withdraws a draw.
func (s StaffPages) WithdrawDraw() string { return s.at("/results/withdraw-draw") }

// ConfirmResults makes the results final.
func (s StaffPages) ConfirmResults() string { return s.at("/results/confirm") }

// ReopenResults undoes ConfirmResults.
func (s StaffPages) ReopenResults() string { return s.at("/results/reopen") }

// Purge deletes the campaign's students.
func (s StaffPages) Purge() string { return s.at("/results/purge") }
