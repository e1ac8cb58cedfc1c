// Package history keeps the latest revision of each tender of one market, compactly, and lays the tenders out by date
// and by firm. What it holds in the end depends on neither the order of the scores nor on duplicates.
package history
