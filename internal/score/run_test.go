package score_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func simulatedOpenings(c simulate.Config) (openings score.Openings) {
	market, err := simulate.New(c)
	if err != nil {
		panic(err)
	}
	for t := range market.Tenders() {
		openings = append(openings, t.Opening)
	}
	return openings
}

func TestParallelPassesGiveWhatOneTenderAtATimeGives(t *testing.T) {
	// The second market's tenders are large enough to be kept between passes.
	openings := append(simulatedOpenings(simulate.Config{Market: "a", Tenders: 1500, Cartels: 2}), simulatedOpenings(simulate.Config{Market: "b", Tenders: 300, MeanBids: 11})...)
	records := make([]*tender.Features, len(openings))
	builders := map[string]*score.BaselineBuilder{"a": {}, "b": {}}
	for i := range openings {
		records[i] = new(tender.Features)
		new(score.Extractor).Extract(&openings[i], 0, records[i])
		builders[openings[i].Market].Add(records[i])
	}
	baselines := map[string]*score.Baseline{"a": builders["a"].Baseline(), "b": builders["b"].Baseline()}
	scorer := score.Scorer{Model: score.Starter(), BaselineOf: func(market string) *score.Baseline { return baselines[market] }, Budget: 0.1}
	want := scorer.Append(nil, records...)

	next := 0
	err := (&score.Run{Tenders: openings}).Scores(t.Context(), score.Starter(), 0.1, func(i int, s *tender.Score) error {
		next++
		if i != next-1 || s.Version != records[i].Version || s.Key != openings[i].Key || len(s.Bids) != len(openings[i].Bids) {
			return fmt.Errorf("call %d has tender %d, %v", next, i, s.Key)
		}
		if diff := cmp.Diff(want[i].Assessment, s.Assessment, cmpopts.EquateNaNs()); diff != "" {
			return errors.New(diff)
		}
		return nil
	})
	if err != nil || next != len(openings) {
		t.Fatalf("after %d tenders: %v", next, err)
	}
}

func TestUnassessableNamesTheTendersThatScoringWould(t *testing.T) {
	const tenders = 600
	openings := simulatedOpenings(simulate.Config{Tenders: tenders})
	awkward := simulatedOpenings(simulate.Config{Tenders: tenders, Seed: 2})
	for i := range awkward {
		switch o := &awkward[i]; i % 10 {
		case 0:
			o.AwardRule = "average-bid"
		case 1:
			o.Offers = 50
		case 2:
			o.Offers, o.Estimate = 50, math.NaN()
		case 3:
			o.Standing = tender.Cancelled
		}
	}
	for kinds, run := range map[int]*score.Run{1: {Tenders: openings}, 4: {Tenders: awkward}} {
		got, want, reasons := map[tender.Key]string{}, map[tender.Key]string{}, map[string]bool{}
		testenv.Must(t, run.Unassessable(t.Context(), score.Starter(), score.DefaultBudget, func(k tender.Key, reason string) { got[k] += reason }))
		testenv.Must(t, run.Assessments(t.Context(), score.Starter(), score.DefaultBudget, func(_ int, s *tender.Score) error {
			if s.Status == tender.NotAssessable {
				want[s.Key] = strings.Join(s.Reasons, "; ")
				reasons[want[s.Key]] = true
			}
			return nil
		}))
		if diff := cmp.Diff(want, got); diff != "" || len(reasons) != kinds {
			t.Errorf("the reasons are %v, and should be %d: %s", reasons, kinds, diff)
		}
	}
}

func TestAnErrorOrACancellationEndsThePass(t *testing.T) {
	run := score.Run{Tenders: simulatedOpenings(simulate.Config{Tenders: 5000})}
	full := errors.New("the disk is full")
	if err := run.Scores(t.Context(), score.Starter(), 0.05, func(int, *tender.Score) error { return full }); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := run.Features(ctx, func(int, *tender.Features) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	cancel()
}

func ExampleRun() {
	openings := score.Openings{
		{TenderID: "close", Bids: []tender.Bid{{Amount: 1000}, {Amount: 1010}, {Amount: 1010}, {Amount: 1010}, {Amount: 1011}}},
		{TenderID: "wide", Bids: []tender.Bid{{Amount: 1000}, {Amount: 1030}, {Amount: 1210}, {Amount: 1450}}},
		{TenderID: "alone", Bids: []tender.Bid{{Amount: 1000}}},
	}
	for i := range openings {
		if err := openings[i].Normalize(); err != nil {
			panic(err)
		}
	}
	run := score.Run{Tenders: openings}
	fmt.Println(run.Scores(context.Background(), score.Starter(), score.DefaultBudget, func(_ int, s *tender.Score) error {
		fmt.Println(s.TenderID, s.Status)
		return nil
	}))
	// Output:
	// close flagged
	// wide clear
	// alone not-assessable
	// <nil>
}
