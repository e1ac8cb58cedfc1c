package read

import (
	"cmp"
	"slices"

	"github.com/bidscreen/bidscreen/internal/read/ocds"
	"github.com/bidscreen/bidscreen/internal/read/table"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// ReadAwards reads the awards that stand, normalized, in the order of their rows. A file that gives a tender winners
// replaces those that earlier files gave it, and a cancelled award takes back that to its winner.
func ReadAwards(sources []Source, o Options) ([]tender.Award, error) {
	a, err := readAwards(sources, o)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(a.awards, func(award tender.Award) bool { return award.Cancelled() }), nil
}

// awardList holds awards, with the cancellations among them.
type awardList struct {
	awards []tender.Award
	// whole gives, for each tender whose winners are all listed, the position of the last source that lists them.
	whole     map[tender.Key]int64
	positions []int64 // of each award's source
}

func readAwards(sources []Source, o Options) (*awardList, error) {
	a := &awardList{whole: map[tender.Key]int64{}}
	r := &reading{Options: o, schema: &awardsSchema}
	r.takeTable = func(t *table.Table, market string, position int64) error {
		dropFalseWinnerIDs(t)
		r.eachRow(t, market, nil, func(c *cells) error {
			award := tender.Award{Notice: c.notice(), WinnerID: cmp.Or(c.text("winner_id"), c.text("winner_name")), WinnerName: c.text("winner_name"),
				AwardAmount: c.number("award_amount"), Offers: c.number("offers"), Standing: tender.Standing(c.text("award_status"))}
			err := award.Normalize()
			if err == nil {
				a.add(&award, position, true)
			}
			return err
		})
		return nil
	}
	r.takeProcess = func(p *ocds.Process) {
		for _, award := range slices.Concat(p.CancelledAwards(), p.Awards()) {
			a.add(&award, p.Position, p.Whole())
		}
	}
	if err := r.read(sources); err != nil {
		return nil, err
	}
	a.dropReplaced()
	return a, nil
}

func (a *awardList) add(award *tender.Award, position int64, whole bool) {
	a.awards = append(a.awards, *award)
	a.positions = append(a.positions, position)
	if whole && !award.Cancelled() {
		a.whole[award.Key] = max(a.whole[award.Key], position)
	}
}

func (a *awardList) dropReplaced() {
	type win struct {
		tender.Key
		winner string
	}
	cancelledAt := map[win]int{}
	for i := range a.awards {
		if award := &a.awards[i]; award.Cancelled() {
			cancelledAt[win{award.Key, award.WinnerID}] = i
		}
	}
	kept := a.awards[:0]
	for i, award := range a.awards {
		if a.positions[i] >= a.whole[award.Key] && i >= cancelledAt[win{award.Key, award.WinnerID}] {
			kept = append(kept, award)
		}
	}
	a.awards, a.positions = kept, nil
}

// dropFalseWinnerIDs leaves winners to go by their names where an id only fills the field.
func dropFalseWinnerIDs(t *table.Table) {
	ids, names := t.Column("winner_id"), t.Column("winner_name")
	if ids == nil || names == nil || t.Events() > 0 { // events mean the same here as at the gateway
		return
	}
	sightings := newIDSightings(ids, names)
	for row := range t.Len() {
		sightings.add(row, row) // one tender's winners may be a consortium's members, under its id
	}
	if note := sightings.dropShared(); note != "" {
		t.Shape = append(t.Shape, note)
	}
}
