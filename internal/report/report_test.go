package report

import (
	"math"
	"os/exec"
	"regexp"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/market/markettest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestAnEntryIsFlaggedWhileTheMarketsFlagStands(t *testing.T) {
	var book market.Book
	var e Entry
	for revision, status := range []tender.Status{tender.Clear, tender.Flagged, tender.NotAssessable, tender.Flagged, tender.Clear} {
		e.Score = markettest.New("T", 1, 0.5, "A=100 B=101")
		e.Score.Status = status
		e.Score.Version.Revision = int64(revision)
		book.Add(e.Score)
		before := e.Flagged() // with the profile of the earlier score
		stands := false
		err := book.Review(e.Score.Market).Tenders(t.Context(), func(p *tender.Profile, flag *tender.Flag) error {
			e.Profile = p
			stands = flag != nil
			return nil
		})
		if err != nil || before != stands || e.Flagged() != stands || stands != (status == tender.Flagged) {
			t.Errorf("at %s the flag stands: %v; the entry says %v and then %v: %v", status, stands, before, e.Flagged(), err)
		}
	}
}

func TestReportsNeedNoBrokerEncodingOrDatabase(t *testing.T) {
	packages, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "./...").Output()
	testenv.Must(t, err)
	if found := regexp.MustCompile(`.*(avro|kafka|franz|sqlite|pkg/wire).*`).FindAll(packages, -1); found != nil {
		t.Errorf("they import %s", found)
	}
}

// The order is that of the console's queue, whose cursors hold it.
func TestFlagsGoByPriorityThenStakeThenTheHigherHash(t *testing.T) {
	source := newFileSource(nil)
	for id, p := range map[string]tender.Profile{
		"urgent": {Priority: 0.99},
		"costly": {Priority: 0.97, Stakes: []tender.Money{{Amount: 1}}},
		"782":    {Priority: 0.97},
		"626":    {Priority: 0.97, Stakes: []tender.Money{{Amount: math.NaN()}}},
	} {
		p.Kind = tender.OfFirm
		p.Market = tender.DefaultMarket
		p.BidderID = id
		p.Status = tender.Flagged
		source.addProfile(&p)
	}
	flags, _, err := source.Flags(KindFirm, tender.DefaultMarket, 4)
	testenv.Must(t, err)
	var got []string
	for _, e := range flags {
		got = append(got, e.ID)
	}
	if want := []string{"urgent", "costly", "782", "626"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
