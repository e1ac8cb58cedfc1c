package recommend_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestOpenNoticesAreRankedForACompany(t *testing.T) {
	m := train(town())
	elsewhere := *roadWorks()
	elsewhere.Market = "abroad"
	notices := []tender.Notice{
		*notice("bread", "Schools", "Bread", "1581"), *roadWorks(), elsewhere,
		*notice("paverResurfacing of streets0", "Roads", "Resurfacing of streets", "4523"), // awarded
	}
	for id, want := range map[string][]string{"paver": {"next", "bread"}, "baker": {"bread", "next"}, "young paver": {"next"}, "florist": nil} {
		var got []string
		for i, o := range must(m.Opportunities(t.Context(), id, notices)) {
			got = append(got, o.Notice.TenderID)
			if o.Rank != i+1 || o.CompanyID != id || len(o.Reasons) == 0 || o.New != (id == "young paver") {
				t.Errorf("%s got %+v", id, o.Candidate)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s got %q, want %q", id, got, want)
		}
	}
	for id, want := range map[string]string{"closed paver": "inactive", "nobody": "no award or entry"} {
		if _, err := m.Opportunities(t.Context(), id, notices); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s got %v", id, err)
		}
	}
}
