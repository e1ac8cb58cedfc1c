package score

import (
	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// HeldBack reports whether a tender is in the quarter that no model learns from, the shipped starter included.
func HeldBack(key tender.Key) bool { return keyHash("held-back", key)%4 == 0 }

// AuditRank orders tenders for review: the audit sample is the N assessable tenders of lowest rank. The order is
// random, stable, and independent of every score and of HeldBack.
func AuditRank(key tender.Key) uint64 { return keyHash("audit", key) }

// keyHash leaves the market out, so that a file published under any name has the same quarter held back. Stored
// models rely on it: it must never change.
func keyHash(purpose string, key tender.Key) uint64 {
	return xxhash.Sum64String(tender.Join(purpose, key.TenderID, key.LotID))
}
