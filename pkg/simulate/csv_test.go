package simulate_test

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func roundTrip[T, R any](t *testing.T, items iter.Seq[T], write func(io.Writer, iter.Seq[T]) error, bids func([]read.Source, read.Options) (R, error)) R {
	t.Helper()
	var file bytes.Buffer
	if err := write(&file, items); err != nil {
		t.Fatal(err)
	}
	result, err := bids([]read.Source{{Name: "simulated.csv", Reader: &file}}, read.Options{Labels: true})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateNaNs()); diff != "" {
		t.Fatalf("written (-) and read (+) differ:\n%s", diff)
	}
}

func TestFilesReadBackAsWritten(t *testing.T) {
	m := newMarket(t, simulate.Config{Tenders: 300, Cartels: 2})
	plain := roundTrip(t, m.Tenders(), simulate.WriteBids, read.ReadBids)
	labelled := roundTrip(t, m.Tenders(), simulate.WriteLabelledBids, read.ReadBids)
	notices := roundTrip(t, m.Tenders(), simulate.WriteNotices, read.ReadNotices)
	awards := roundTrip(t, m.Tenders(), simulate.WriteAwards, read.ReadAwards)
	same(t, []int{300, 300, 300, 300}, []int{plain.Len(), labelled.Len(), len(notices), len(awards)})
	for i, x := range slices.Collect(m.Tenders()) {
		for _, bids := range []*read.Bids{plain, labelled} {
			var o tender.Opening
			bids.Opening(i, &o)
			same(t, x.Opening, o)
		}
		same(t, []tender.Label{"", x.Label()}, []tender.Label{plain.Label(i), labelled.Label(i)})
		same(t, slices.Sorted(slices.Values(x.Colluders)), slices.Sorted(slices.Values(labelled.MemberIDs(i))))
		same(t, x.Notice, notices[i])
		same(t, x.Award, awards[i])
	}
	same(t, slices.Collect(m.Companies()), roundTrip(t, m.Companies(), simulate.WriteCompanies, read.ReadCompanies))
}

func TestColumnsAppearWhereTheMarketUsesThem(t *testing.T) {
	for ending, c := range map[string]simulate.Config{
		"winner":                  {Floor: 0.88, HiddenFloor: true},
		"winner,floor,bid_status": {Floor: 0.88},
		"winner,offers":           {Listed: 3},
		"winner,award_rule":       {AverageBid: true},
	} {
		c.Tenders, c.Cartels = 100, 1
		m := newMarket(t, c)
		var file strings.Builder
		if err := simulate.WriteBids(&file, m.Tenders()); err != nil || !strings.Contains(file.String(), ",amount,"+ending+"\n") {
			t.Errorf("the header of %.150q does not end in %s: %v", file.String(), ending, err)
		}
		bids := roundTrip(t, m.Tenders(), simulate.WriteLabelledBids, read.ReadBids)
		for i, x := range slices.Collect(m.Tenders()) {
			var o tender.Opening
			bids.Opening(i, &o)
			same(t, x.Opening, o)
		}
	}
}

func TestNoTendersLeaveAHeader(t *testing.T) {
	var file strings.Builder
	if err := simulate.WriteBids(&file, slices.Values([]simulate.Tender{})); err != nil || !strings.HasSuffix(file.String(), ",amount,winner\n") {
		t.Errorf("wrote %q: %v", file.String(), err)
	}
}

func TestPlainBidsGiveNothingAway(t *testing.T) {
	var file strings.Builder
	if err := simulate.WriteBids(&file, newMarket(t, simulate.Config{Tenders: 50, AllRigged: true}).Tenders()); err != nil {
		t.Fatal(err)
	}
	for _, word := range []string{"label", "cartel", "collusive"} {
		if strings.Contains(file.String(), word) {
			t.Errorf("the file holds %q", word)
		}
	}
}

func TestWritingStopsAtAnError(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "closed.csv"))
	if err != nil {
		t.Fatal(err)
	}
	file.Close()
	small := newMarket(t, simulate.Config{Tenders: 1})
	endless := newMarket(t, simulate.Config{Tenders: 1_000_000_000, Firms: 20, Companies: 100_000_000})
	for _, m := range []*simulate.Market{small, endless} {
		for i, err := range []error{
			simulate.WriteBids(file, m.Tenders()), simulate.WriteNotices(file, m.Tenders()),
			simulate.WriteAwards(file, m.Tenders()), simulate.WriteCompanies(file, m.Companies()),
		} {
			if !errors.Is(err, os.ErrClosed) {
				t.Errorf("writer %d returned %v, want %v", i, err, os.ErrClosed)
			}
		}
	}
}
