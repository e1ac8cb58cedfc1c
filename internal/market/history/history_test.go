package history_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/market/markettest"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func Example() {
	var ledger history.Ledger
	ledger.Add(markettest.New("T-2", 400, 0.5, "b=90 a=95"))
	ledger.Add(markettest.New("T-1", 0, 0.5, "a=100 b=104 c=120"))
	market := ledger.Market("m", nil)
	for _, firm := range market.Firms {
		for year, bids := range market.Years(firm) {
			_, seat := market.Open(bids[0])
			fmt.Println(market.ID(firm), year, market.Key(int(bids[0].At)).TenderID, seat.Wins())
		}
	}
	// Output:
	// a 2020 T-1 1
	// a 2021 T-2 0
	// b 2020 T-1 0
	// b 2021 T-2 1
	// c 2020 T-1 0
}

// bids lists what each firm is held to have bid, with a star on a win.
func bids(scores ...*tender.Score) (text string) {
	var ledger history.Ledger
	for _, s := range scores {
		ledger.Add(s)
	}
	m := ledger.Market("m", nil)
	for _, firm := range m.Firms {
		for _, b := range m.Bids(firm) {
			t, seat := m.Open(b)
			text += fmt.Sprintf("%s=%v%s ", m.ID(firm), m.Amounts(t)[seat.Own], "*"[:seat.Wins()])
		}
	}
	return text
}

func TestBadInputLeavesAHistoryRightAndMakesNoFirm(t *testing.T) {
	revision := func(n int64, bids string, edits ...func(*tender.Score)) *tender.Score {
		s := markettest.New("T", 0, 0.5, bids)
		for _, edit := range edits {
			edit(s)
		}
		if err := s.Normalize(); err != nil {
			t.Fatal(err)
		}
		s.Version.Revision = n
		return s
	}
	cancel := func(s *tender.Score) { s.Standing = tender.Cancelled }
	for name, c := range map[string][2]string{
		"missing ids":        {bids(revision(1, "=90 a=100 =110")), "a=100 "},
		"placeholder ids":    {bids(revision(1, "N/A=90 a=100 unknown=110 -=120 b+c+null=130")), "a=100 b=130 c=130 "},
		"a name and no id":   {bids(revision(1, "n/a=90", func(s *tender.Score) { s.Bids[0].BidderName = "Acme" })), "Acme=90* "},
		"all bids equal":     {bids(revision(1, "a=100 b=100")), "a=100 b=100 "},
		"two bids by one id": {bids(revision(1, "a=100 b=105 a=110")), "a=100* b=105 "},
		"a consortium":       {bids(revision(1, "a+b=100 c=110")), "a=100* b=100* c=110 "},
		"a duplicate":        {bids(revision(1, "a=100 b=110"), revision(1, "a=100 b=110")), "a=100* b=110 "},
		"a smaller revision": {bids(revision(1, "a=100 b=110 c=120"), revision(2, "b=90")), "b=90* "},
		"a larger revision":  {bids(revision(1, "a=100"), markettest.New("U", 1, 0.5, "d=7"), revision(2, "b=90 c=95")), "b=90* c=95 d=7* "},
		"a late revision":    {bids(revision(2, "b=90"), revision(1, "a=100 b=110")), "b=90* "},
		"a cancellation":     {bids(revision(2, "a=100", cancel), revision(1, "a=100 b=110")), ""},
		"an unreadable bid":  {bids(revision(1, "a=100 b=110", func(s *tender.Score) { s.Bids[1].Amount = math.NaN() })), ""},
		"a bid taken back":   {bids(revision(1, "a=100 b=110", func(s *tender.Score) { s.Bids[0].Status = tender.BidWithdrawn })), "b=110* "},
		"a marked winner":    {bids(revision(1, "a=100 b=110", func(s *tender.Score) { s.Bids[1].Winner = true })), "a=100 b=110* "},
		"another award rule": {bids(revision(1, "a=100 b=110", func(s *tender.Score) { s.AwardRule = "average-bid" })), "a=100 b=110 "},
		"lots of one tender": {bids(revision(1, "a=1"), revision(1, "a=2", func(s *tender.Score) { s.LotID = "2" })), "a=1* a=2* "},
		"several currencies": {bids(revision(1, "a=1 b=2", func(s *tender.Score) { s.Bids[0].Currency, s.Bids[1].Currency = "EUR", "CHF" })), ""},
	} {
		if c[0] != c[1] {
			t.Errorf("%s: the history is %q, want %q", name, c[0], c[1])
		}
	}
}

func TestMoneyIsNeverAddedAcrossCurrencies(t *testing.T) {
	var ledger history.Ledger
	for i, currency := range []string{"CHF", "EUR", "EUR"} {
		s := markettest.New(fmt.Sprint(i), i, 0.5, "a=100 b=110")
		s.Currency = currency
		ledger.Add(s)
	}
	m := ledger.Market("m", nil)
	var stakes history.Stakes
	for at := range m.Len() {
		stakes.Add(m.Tender(at))
	}
	if got := fmt.Sprint(m.Money(stakes)); got != "[{200 EUR} {100 CHF}]" {
		t.Errorf("got %s", got)
	}
}
