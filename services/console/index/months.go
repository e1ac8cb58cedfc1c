package index

import (
	"database/sql"
	"encoding/binary"

	"github.com/bidscreen/bidscreen/internal/report"
)

type monthKey struct {
	market string
	number int
}

// spreadCount is how a month's spreads are stored.
type spreadCount struct {
	Bucket report.Bucket
	Count  int32
}

func months(s *statements, query string, args ...any) (found []*report.Month, err error) {
	err = s.each(func(rows *sql.Rows) error {
		m := &report.Month{}
		var spreads []byte
		if err := rows.Scan(&m.Number, &m.Tenders, &m.Flagged, &m.Unassessed, &spreads); err != nil {
			return err
		}
		found = append(found, m)
		counts := make([]spreadCount, len(spreads)/binary.Size(spreadCount{}))
		_, err := binary.Decode(spreads, binary.LittleEndian, counts)
		for _, c := range counts {
			m.AddSpreads(c.Bucket, c.Count)
		}
		return err
	}, "SELECT month, tenders, flagged, unassessed, spreads FROM months "+query, args...)
	return found, err
}

// addMonth adds a change to what is stored.
func addMonth(s *statements, key monthKey, m *report.Month) error {
	stored, err := months(s, "WHERE market = ? AND month = ?", key.market, key.number)
	if err != nil {
		return err
	}
	if len(stored) > 0 {
		m.Add(stored[0])
	}
	counts := make([]spreadCount, 0, len(m.Spreads))
	for bucket, count := range m.Spreads {
		counts = append(counts, spreadCount{bucket, count})
	}
	spreads, err := binary.Append(nil, binary.LittleEndian, counts)
	if err != nil {
		return err
	}
	return s.exec("REPLACE INTO months VALUES (?, ?, ?, ?, ?, ?)", key.market, key.number, m.Tenders, m.Flagged, m.Unassessed, spreads)
}

// Months returns the dated months of a market that have tenders, the latest first.
func (x *Index) Months(market string, most int) ([]*report.Month, error) {
	return months(x.readers, "WHERE market = ? AND month > 0 AND tenders > 0 ORDER BY month DESC LIMIT ?", market, most)
}

// Total counts all the tenders of a market.
func (x *Index) Total(market string) (t report.Tally, err error) {
	err = x.readers.each(func(rows *sql.Rows) error { return rows.Scan(&t.Tenders, &t.Flagged, &t.Unassessed) },
		"SELECT sum(tenders), sum(flagged), sum(unassessed) FROM months WHERE market = ? GROUP BY market", market)
	return t, err
}
