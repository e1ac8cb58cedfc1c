package interaction

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/interaction/interactiontest"
	"github.com/bidscreen/bidscreen/pkg/interaction/labelled"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

var odd = interactiontest.Market{Name: "odd", Tenders: 600, Firms: 60, Bids: [2]int{6, 6}, Odd: true}

func challenge(t *testing.T, h *History, incumbent *Model) Decision {
	t.Helper()
	d, err := h.Challenge(t.Context(), incumbent, score.DefaultBudget, 0)
	testenv.Must(t, err)
	return d
}

func TestGoodVerdictsPromoteAndNoOthersDo(t *testing.T) {
	quick(t)
	good := challenge(t, historyOf(odd.Make(t)), Starter())
	if !good.Promote {
		t.Fatalf("good verdicts: %s", good.Why)
	}
	busier, few, oneSided := odd, odd, odd.Make(t)
	busier.Odd, busier.Bids, few.Tenders = false, [2]int{20, 5}, 120
	for i := range oneSided {
		oneSided[i].Label = tender.Collusive
	}
	for name, c := range map[string]struct {
		tenders   []interactiontest.Tender
		incumbent *Model
		why       string
	}{
		"the same again":     {odd.Make(t), good.Candidate, "nothing new"},
		"scrambled":          {scrambled(odd.Make(t)), Starter(), "no better than chance"},
		"only counts differ": {busier.Make(t), Starter(), "no better than chance"},
		"too few":            {few.Make(t), Starter(), "too few labels"},
		"one class":          {oneSided, Starter(), "one class only"},
		"none":               {nil, Starter(), "too few labels"},
	} {
		if d := challenge(t, historyOf(c.tenders), c.incumbent); d.Promote || !strings.Contains(d.Why, c.why) {
			t.Errorf("%s: promote is %v, because %s", name, d.Promote, d.Why)
		}
	}
}

func TestVerdictsOnFirmsAloneAreEnough(t *testing.T) {
	quick(t)
	w := odd
	w.Apart = true
	// Firms go by their number modulo 2. Modulo 4, half of each kind get either label.
	for modulo, promote := range map[int]bool{2: true, 4: false} {
		var h History
		for f := range w.Firms {
			label := []tender.Label{tender.Collusive, tender.Competitive}[f%modulo*2/modulo]
			h.AddVerdict(tender.Verdict{Market: w.Name, BidderID: fmt.Sprint("f", f), Label: label})
		}
		for _, l := range w.Make(t) {
			h.Add(&l.Opening, "")
		}
		if d := challenge(t, &h, Starter()); d.Candidate == nil || d.Promote != promote {
			t.Errorf("modulo %d: promote is %v, because %s", modulo, d.Promote, d.Why)
		}
	}
}

func TestAFirmsLastVerdictForTheDateOutranksTheTenders(t *testing.T) {
	year := func(y int) tender.Date { return tender.NewDate(y, 1, 1) }
	for date, want := range map[tender.Date]int{year(2019): labelled.Competitive, year(2020): labelled.Collusive, year(2022): labelled.Competitive, year(2023): labelled.Collusive, year(2025): labelled.Competitive, 0: labelled.Competitive} {
		var h History
		h.AddVerdict(tender.Verdict{Market: "m", BidderID: "f0", From: year(2022), To: year(2022), Label: tender.Competitive, DecidedAt: time.Unix(2, 0)})
		h.AddVerdict(tender.Verdict{Market: "m", BidderID: "f0", From: year(2020), To: year(2023), Label: tender.Collusive, DecidedAt: time.Unix(1, 0)})
		h.AddVerdict(tender.Verdict{Market: "other", BidderID: "f1", Label: tender.Collusive})
		l := interactiontest.Market{Name: "m", Tenders: 1, Firms: 3, Bids: [2]int{3, 3}}.Make(t)[0]
		l.Date = date
		h.Add(&l.Opening, tender.Competitive)
		if seats := h.kept[0].Seats; len(seats[labelled.Collusive]) != want || len(seats[labelled.Competitive]) != 3-want {
			t.Errorf("on %q the seats are %v", date, seats)
		}
	}
}

func TestTendersThatShowNoFirmsShapeTeachNothing(t *testing.T) {
	for name, spoil := range map[string]func(*interactiontest.Tender){
		"no label":     func(l *interactiontest.Tender) { l.Label = "" },
		"inconclusive": func(l *interactiontest.Tender) { l.Label = tender.Inconclusive },
		"cancelled":    func(l *interactiontest.Tender) { l.Standing = tender.Cancelled },
		"average bid":  func(l *interactiontest.Tender) { l.AwardRule = "average-bid" },
		"two bids":     func(l *interactiontest.Tender) { l.Bids = l.Bids[:2] },
		"equal bids": func(l *interactiontest.Tender) {
			l.Bids[1].Amount, l.Bids[2].Amount = l.Bids[0].Amount, l.Bids[0].Amount
		},
		"no ids": func(l *interactiontest.Tender) {
			l.Bids[0].BidderID, l.Bids[1].BidderID, l.Bids[2].BidderID = "", "", ""
		},
	} {
		tenders := interactiontest.Market{Name: "m", Tenders: 1, Firms: 3, Bids: [2]int{3, 3}}.Make(t)
		before := historyOf(tenders).Empty()
		spoil(&tenders[0])
		if before || !historyOf(tenders).Empty() {
			t.Errorf("%s: the tender must be kept before the change, and not after", name)
		}
	}
}

func TestTrainingIgnoresOrderAndTheHeldBackTenders(t *testing.T) {
	quick(t)
	tenders := odd.Make(t)
	first, err := historyOf(tenders).Train(t.Context(), 1)
	testenv.Must(t, err)
	slices.Reverse(tenders)
	for i, l := range tenders {
		if score.HeldBack(l.Key) {
			tenders[i].Label = map[tender.Label]tender.Label{tender.Collusive: tender.Competitive, tender.Competitive: tender.Collusive}[l.Label]
		}
	}
	second, err := historyOf(tenders).Train(t.Context(), 1)
	testenv.Must(t, err)
	if !slices.Equal(first.content.Weights, second.content.Weights) {
		t.Error("the weights changed")
	}
	if a, b := first.Card().Markets[0].Result.AUC, second.Card().Markets[0].Result.AUC; a < 0.95 || b > 0.05 {
		t.Errorf("the card's AUC is %v, and with the held-back labels turned round %v", a, b)
	}
}

func TestAPairOfPlotsHasAsManyDotsInEach(t *testing.T) {
	w := interactiontest.Market{Name: "m", Tenders: 100, Firms: 30, Bids: [2]int{20, 5}}
	d := labelled.NewSampler(historyOf(w.Make(t)).kept, rand.New(rand.NewPCG(1, 0)))
	for i := range 200 {
		v := d.Pair(labelled.MinTenders+i%13, 2+i%10)
		if v[0].Tenders < labelled.MinTenders || v[0].Tenders != v[1].Tenders || len(v[0].Dots) != len(v[1].Dots) {
			t.Fatalf("%d tenders and %d dots, beside %d and %d", v[0].Tenders, len(v[0].Dots), v[1].Tenders, len(v[1].Dots))
		}
	}
}

func TestTrainingSaysWhyItCannot(t *testing.T) {
	if _, err := historyOf(odd.Make(t)[:20]).Train(t.Context(), 0); !errors.As(err, new(*score.LabelsError)) {
		t.Errorf("with 20 tenders the error is %v", err)
	}
	ended, end := context.WithCancel(t.Context())
	end()
	if _, err := historyOf(odd.Make(t)).Train(ended, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("after the context's end the error is %v", err)
	}
}
