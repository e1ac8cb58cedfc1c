package score

import "github.com/bidscreen/bidscreen/pkg/tender"

// AuditPlace says whether a tender can be drawn for an audit, and how early. A market's sample of N is its N tenders with
// the highest places, so a larger sample includes a smaller one. A place is never negative.
func AuditPlace(key tender.Key, assessable bool) (place int64, eligible bool) {
	return int64(^AuditRank(key) >> 1), assessable
}
