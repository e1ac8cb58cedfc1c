package index

import (
	"database/sql"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// waitingProfile is a tender's profile that the batch takes last.
type waitingProfile struct {
	profile *tender.Profile
	record  kafka.Record
}

// Profile takes the profile of a tender, a firm or a group.
func (b *Batch) Profile(p *tender.Profile, r kafka.Record) {
	if p.Kind == tender.OfTender {
		b.tenderProfiles = append(b.tenderProfiles, waitingProfile{p, r})
	} else {
		b.changeProfile(p, r)
	}
}

func (b *Batch) changeProfile(p *tender.Profile, r kafka.Record) {
	c := b.change(report.ProfileRef(p))
	if c.Profile != nil && p.Version.Compare(c.Profile.Version) <= 0 {
		return
	}
	c.Profile = p
	c.profile = bytesOf(b, wire.Profiles, p, r)
	c.noteFlag(r.Time)
}

// takeTenderProfiles stores them. Most are of a stored tender that is not flagged. Nothing else depends on such a profile, so its
// tender is not even read.
func (b *Batch) takeTenderProfiles() {
	keys, numbers := make([]any, len(b.tenderProfiles)), make(map[string]int64, len(b.tenderProfiles))
	for i, waiting := range b.tenderProfiles {
		keys[i] = report.ProfileRef(waiting.profile).Text()
	}
	var key string
	var n int64
	b.eachInBulk("SELECT e.key, e.n FROM (VALUES %s) k CROSS JOIN entries e ON e.key = k.column1", keys, func(rows *sql.Rows) error {
		err := rows.Scan(&key, &n)
		numbers[key] = n
		return err
	})
	for i, waiting := range b.tenderProfiles {
		ref, n := report.ProfileRef(waiting.profile), numbers[keys[i].(string)]
		if n != 0 && b.changes[ref] == nil && !b.x.queue.hasTender(n) {
			b.addProfile(n, waiting.profile, bytesOf(b, wire.Profiles, waiting.profile, waiting.record))
			continue
		}
		if n == 0 {
			b.stored[ref] = unknown
		}
		b.changeProfile(waiting.profile, waiting.record)
	}
}

func (b *Batch) addProfile(n int64, p *tender.Profile, body []byte) {
	b.profileRows = append(b.profileRows, n, p.Version.String(), body)
}

// storeProfiles keeps the highest edition of each, whose text is the highest too.
func (b *Batch) storeProfiles() {
	b.execInBulk(`INSERT OR FAIL INTO profiles VALUES %s
		ON CONFLICT DO UPDATE SET version = excluded.version, body = excluded.body WHERE excluded.version > version`, 3, b.profileRows)
}
