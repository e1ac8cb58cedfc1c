package history

// Size counts the tenders that the ledger has a score of, the cancelled ones too.
func (l *Ledger) Size() int { return len(l.tenders) }
