// Package scoring holds the rules that turn a ledger into credits and ranks.
// It does no I/O and reads no clock. Start with Evaluate.
package scoring
