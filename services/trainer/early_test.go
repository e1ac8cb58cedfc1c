package trainer

import (
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestAScoreThatIsStoredBeforeItsFeaturesCounts(t *testing.T) {
	h, p := newHistory(&marketProgress{}), new(packer)
	for revision := range int64(2) {
		opening, version := tender.Opening{TenderID: "t", Revision: &revision}, tender.Version{Numbered: true, Revision: revision}
		stored := &tender.Score{Opening: opening, Version: version, Status: tender.Clear}
		stored.Version.Activation = 3
		right := &tender.Score{Opening: opening, Version: version, Status: tender.Flagged}
		h.addScore(stored)
		if revision > 0 && h.tenders[0].compare(right) != awaited {
			t.Error("a score is judged by the features of an earlier revision")
		}
		testenv.Must(t, h.addFeatures(t.Context(), p, &kafka.Event[tender.Features]{Value: tender.Features{Opening: opening, Version: version}}))
		if held := h.tenders[0]; held.compare(stored) != same || held.compare(right) != changed {
			t.Errorf("revision %d: the score that came first is not the one that stands", revision)
		}
	}
}
