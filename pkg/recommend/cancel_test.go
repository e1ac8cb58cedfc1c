package recommend_test

import (
	"errors"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestACancelledAwardIsNotLearnedFrom(t *testing.T) {
	train := func(awards ...tender.Award) (*recommend.Model, error) {
		return recommend.Train(t.Context(), (&recommend.Data{Awards: awards}).History(), recommend.Options{Fixed: true})
	}
	wrong := tender.Award{Market: "m", TenderID: "1", Title: "Road", WinnerID: "A"}
	right, cancellation := wrong, wrong
	right.WinnerID, cancellation.Standing = "B", tender.Cancelled
	corrected, err := train(wrong, right, cancellation)
	alone, _ := train(right)
	if err != nil || corrected.ID() != alone.ID() {
		t.Errorf("the corrected history gives another model: %v", err)
	}
	if _, err := train(wrong, cancellation); !errors.Is(err, recommend.ErrNoAwards) {
		t.Errorf("with every award cancelled: %v", err)
	}
}
