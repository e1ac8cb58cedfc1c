package market

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Board holds the flags that stand on tenders. The zero value is ready.
type Board struct {
	standing map[tender.Key]*tender.Flag
}

// Apply takes a score that outranks all earlier ones of its tender. It returns the flag or withdrawal that the score
// calls for, or nil if an investigator would learn nothing from it. A new flag's priority is its score, until Standing
// is given a better one.
func (b *Board) Apply(s *tender.Score) *tender.Flag {
	before := b.standing[s.Key]
	if before == nil && s.Status != tender.Flagged {
		return nil
	}
	if before != nil && s.Status == tender.Flagged && repeats(s, before) {
		before.Version.Of = s.Version
		return nil
	}
	flag := tender.Flag{
		Kind: tender.OfTender, Key: s.Key, Status: tender.Flagged, Score: s.Score, Priority: s.Score,
		Reasons: s.Reasons, Notes: s.Notes, Bidders: s.SubgroupBidders(), Stake: s.Stake(), Currency: s.Currency,
		Date: s.Date, Buyer: s.Buyer, Title: s.Title, Model: s.Model, Version: tender.Edition{Of: s.Version},
	}
	if s.Status != tender.Flagged {
		flag.Status = tender.Withdrawn
		flag.Reasons = []string{withdrawal(s, before.Version.Of)}
		flag.Bidders = nil
		delete(b.standing, s.Key)
		return &flag
	}
	b.keep(&flag)
	return &flag
}

func (b *Board) keep(flag *tender.Flag) {
	if b.standing == nil {
		b.standing = map[tender.Key]*tender.Flag{}
	}
	b.standing[flag.Key] = new(*flag)
}

// Copy takes over the flag that stands on a tender on another board, if one does.
func (b *Board) Copy(from *Board, k tender.Key) {
	if flag := from.standing[k]; flag != nil {
		b.keep(flag)
	}
}

// Standing returns the flag on a tender with the given priority, or nil if none stands.
func (b *Board) Standing(k tender.Key, priority float64) *tender.Flag {
	if b.standing[k] == nil {
		return nil
	}
	flag := *b.standing[k]
	flag.Priority = priority
	return &flag
}

// repeats reports whether a score says what a flag already does, as that of a tender sent twice.
func repeats(s *tender.Score, f *tender.Flag) bool {
	return s.Version.Content == f.Version.Of.Content && s.Model == f.Model && s.Score == f.Score &&
		slices.Equal(s.Reasons, f.Reasons) && slices.Equal(s.Notes, f.Notes)
}

func withdrawal(s *tender.Score, before tender.Version) string {
	switch {
	case s.Status == tender.NotAssessable:
		return "withdrawn: " + strings.Join(s.Reasons, "; ")
	case s.Version.Content != before.Content:
		return fmt.Sprintf("withdrawn: as revised, the tender scores %.2f, and the threshold is %.2f", s.Score, s.Threshold)
	}
	return fmt.Sprintf("withdrawn: with a newer model, baseline or budget the tender scores %.2f, and the threshold is %.2f", s.Score, s.Threshold)
}
