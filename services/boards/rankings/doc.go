// Package rankings derives the boards from the ledger, keeps them current, and serves them. Updater is the only writer, and runs
// as background jobs. Reader hands each request a View, which answers from caches.
//
// Open periods (overall, today, this week, this month) live in a boardstore.Store. Closed periods live in SQL as period snapshots,
// and final results in SQL tables of their own. All but the final results can be lost and made again from the ledger.
//
// # One check-in
//
//  1. ledger.Queue commits the entry together with a change marker, which says "this student changed, from this day".
//  2. Updater.Refresh (refresh.go) reads the markers. It scores each student from today's entries and their stored ledgerTail,
//     which summarises the earlier days (plan.go).
//  3. boardstore.Update writes the new scores and raises the sequence number. Only then are the markers deleted.
//  4. Reader.Watch (reader.go) sees the new sequence number on every server. The caches are keyed by it, so the next
//     View.Board (public.go) ranks a new table.
//
// # One midnight
//
//  1. Updater.RollDays (rebuild.go) sees that the campaign's cut-off has moved past the boards'.
//  2. Updater.advance (midnight.go) rescores every student from their ledger tail, without reading the ledger.
//     It writes a snapshot of each period that closes (snapshots.go).
//  3. It publishes the new day's tables as a new generation. Readers now see the new day.
//  4. It rewrites each student's stored scores, and saves their tail in SQL as a checkpoint (checkpoints.go).
//
// # When boards are lost or outdated
//
// Updater.Repair (rebuild.go) recovers lost boards from the checkpoints. If there are none that fit, or the rules have changed,
// it rebuilds the boards from the whole ledger. Condition (updater.go) lists the cases.
package rankings
