package recommend_test

import (
	"math"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestAWinnerThatNothingPointedToIsNoted(t *testing.T) {
	h := town()
	m := train(h)
	for winner, reason := range map[string]string{
		"stranger": "it had never won in this market", "baker": "the winner was number 2 among the candidates",
		"closed paver": "the register says that it is inactive",
	} {
		note := m.Judge(&tender.Award{Notice: *roadWorks(), WinnerID: winner})
		if note == nil || !slices.Contains(note.Reasons, reason) || note.Expected[0].CompanyID != "paver" || math.IsNaN(note.Rank) == (winner == "baker") {
			t.Errorf("%s: got %+v", winner, note)
		}
	}
	for _, invited := range []string{"paver", "young paver"} {
		if note := m.Judge(&tender.Award{Notice: *roadWorks(), WinnerID: invited}); note != nil {
			t.Errorf("got %+v", note)
		}
	}
	award := &tender.Award{Notice: *roadWorks(), WinnerID: "stranger"}
	h.AddAward(award)
	if after := train(h); m.Saw(award) || !after.Saw(award) || after.Judge(award) != nil || (*recommend.Model)(nil).Judge(award) != nil {
		t.Error("only a model from before the award may judge it")
	}
}

func TestAFirstWinIsNotNotedWhereThoseAreUsual(t *testing.T) {
	var h recommend.History
	for _, winner := range "abcdefghijklmnopqrstuvwxyz" {
		addWins(&h, string(winner), 1, "Roads", "Resurfacing", "4523")
	}
	if note := train(&h).Judge(&tender.Award{Notice: *roadWorks(), WinnerID: "stranger"}); note != nil {
		t.Errorf("got %+v", note)
	}
}

func TestFewOrdinaryAwardsAreNotedAndMostMisplacedOnes(t *testing.T) {
	s := simulated()
	ordinary, misplaced := 0, 0
	for i, later := range s.later {
		if s.model.Judge(&later.Award) != nil {
			ordinary++
		}
		later.Award.WinnerID = s.past[i].Award.WinnerID
		if s.model.Judge(&later.Award) != nil {
			misplaced++
		}
	}
	if ordinary > len(s.later)/10 || misplaced < len(s.later)/2 {
		t.Errorf("of %d awards, %d are noted, and %d once their winners are swapped", len(s.later), ordinary, misplaced)
	}
}
