package ocds_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// The right results are those that the cases' README gives. An empty reason means that the tender is assessed.
func TestEachCaseGivesItsRightResult(t *testing.T) {
	const six = "1=1000 2=1009 3=1010 4=1010 5=1011 6=1012"
	for name, c := range map[string]struct{ bids, reason string }{
		"framework-ceiling.jsonl":                    {"Alder=500000* Birch=500000* Cedar=500000* Dogwood=500000*", "framework"},
		"mixed-vat.jsonl":                            {"Alder=100000 Birch=124800 Cedar=125040 Dogwood=125400", "VAT"},
		"ocds-auction-only.jsonl":                    {"Alder=100! Birch=110! Cedar=125!", "an auction's, and are not screened"},
		"ocds-bid-per-item.jsonl":                    {"Birch=71040 Alder=91000 Dogwood=111045 Cedar=131042", ""},
		"ocds-criteria-object.jsonl":                 {"L1: " + six, "ratedcriteria"},
		"ocds-expressions-of-interest.jsonl":         {six, ""},
		"ocds-key-after-256k.json":                   {"Alder=100 Birch=110 Cedar=125", ""},
		"ocds-merge-consortium-member-updated.jsonl": {"1 + 4=100 2=120 3=140", ""},
		"ocds-merge-identifier-corrected.jsonl":      {"GB-COH-22222222=100 2=120 3=140", ""},
		"ocds-merge-relatedbids-null.jsonl":          {"1=100* 2=120 3=140", ""},
		"ocds-merge-relatedlots-null.jsonl":          {"1=100 2=120 3=140", ""},
		"ocds-merge-suppliers-added.jsonl":           {"1=100* 2=120* 3=140", ""},
		"ocds-merge-tenderers-added.jsonl":           {"1=NaN 2=NaN 3=NaN", "no amount"},
		"ocds-variants.jsonl":                        {"1=1000 (1=1004) (1=1008)", "only one bid"},
	} {
		t.Run(name, func(t *testing.T) {
			bids, err := read.ReadBids(read.Files(filepath.Join("..", "testdata", "cases", name)), read.Options{})
			testenv.Must(t, err)
			y := yield{openings: make([]tender.Opening, bids.Len())}
			for i := range y.openings {
				bids.Opening(i, &y.openings[i])
			}
			want(t, strings.ReplaceAll(y.bids(), "GB-COH-0000000", ""), c.bids)
			run := score.Run{Tenders: bids}
			testenv.Must(t, run.Assessments(t.Context(), score.Starter(), score.DefaultBudget, func(_ int, s *tender.Score) error {
				if (s.Status == tender.NotAssessable) != (c.reason != "") || !strings.Contains(strings.Join(s.Reasons, "; "), c.reason) {
					t.Errorf("it is %s: %q", s.Status, s.Reasons)
				}
				return nil
			}))
		})
	}
}
