package index

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func open(t *testing.T, path, prefix string) *Index {
	t.Helper()
	x, err := Open(Config{Path: path, Codec: &wire.Codec{Prefix: prefix}, Log: zap.NewNop()})
	testenv.Must(t, err)
	t.Cleanup(func() { _ = x.Close() })
	return x
}

func put(t *testing.T, x *Index, scores ...*tender.Score) {
	t.Helper()
	testenv.Must(t, x.Write(t.Context(), func(b *Batch) {
		for _, s := range scores {
			b.Score(s, kafka.Record{})
		}
	}))
}

func pick[T any](dice *rand.Rand, from ...T) T { return from[dice.IntN(len(from))] }

// events returns up to three revisions of each of 150 tenders, with many ties, and the latest of each.
func events() (all, latest []*tender.Score) {
	dice := rand.New(rand.NewPCG(1, 2))
	for i := range 150 {
		key := tender.Key{Market: pick(dice, "north", "south"), TenderID: fmt.Sprint("T", i/2), LotID: fmt.Sprint(i % 2)}
		for revision := range 1 + dice.IntN(3) {
			s := &tender.Score{
				Key: key, Date: pick(dice, 0, tender.NewDate(2024, time.Month(1+dice.IntN(4)), 1)), Buyer: pick(dice, "", "Town", "County"),
				Category: pick(dice, "roads", "roofs"), Currency: pick(dice, "", "EUR", "JPY"), Title: pick(dice, "Old bridge", "New bridge", "School"),
				Bids: []tender.Bid{{BidderID: pick(dice, "A", "B"), Amount: pick(dice, 90.0, 100)}, {BidderID: "AB", Members: []string{"C", pick(dice, "D", "E")}, Amount: 120}}}
			s.Status = pick(dice, tender.Flagged, tender.Flagged, tender.Clear, tender.NotAssessable)
			s.Score = pick(dice, 0.96, 0.99)
			s.Reasons = []string{pick(dice, "no bids", "a bid has no amount")}
			s.Version = s.Opening.Version(int64(revision))
			all = append(all, s)
		}
		latest = append(latest, all[len(all)-1])
	}
	return all, latest
}

// walk reads a list to its end, a few entries at a time.
func walk(t *testing.T, read func(after string) (Page, error)) (keys []string) {
	t.Helper()
	for after := ""; ; {
		page, err := read(after)
		testenv.Must(t, err)
		for _, e := range page.Entries {
			keys = append(keys, e.Text())
		}
		if page.Next == "" {
			return keys
		}
		after = page.Next
	}
}

func describe(t *testing.T, x *Index) map[string]any {
	all := map[string]any{}
	for _, market := range []string{"north", "south"} {
		for _, list := range []List{
			AuditSample(market), TendersOf(report.FirmRef(market, "A")), TendersOf(report.FirmRef(market, "D")),
			TendersOf(report.Ref{Kind: report.KindBuyer, Market: market, ID: "Town"}), TendersOf(report.Ref{Kind: report.KindObstacle, Market: market, ID: "no bids"}),
		} {
			keys := walk(t, func(after string) (Page, error) { return x.List(list, after, 7) })
			all[fmt.Sprint(list)] = keys
			if len(keys) == 0 {
				t.Error("a list is empty")
			}
		}
		months, err := x.Months(market, 12)
		testenv.Must(t, err)
		total, err := x.Total(market)
		testenv.Must(t, err)
		obstacles, err := x.Obstacles(market, 10)
		testenv.Must(t, err)
		all[market] = []any{months, total, obstacles[0].ID, obstacles[0].Count, obstacles[1].Count}
	}
	all["search"] = slices.Sorted(slices.Values(walk(t, func(after string) (Page, error) { return x.Search(report.KindTender, "bridge", after, 7) })))
	all["queue"] = walk(t, func(after string) (Page, error) {
		page, _, err := x.Queue(report.KindTender, Filter{}, after, 7)
		return page, err
	})
	return all
}

func TestOnlyTheHighestVersionsCountInAnyOrderAndBatches(t *testing.T) {
	all, latest := events()
	direct := open(t, "", "")
	put(t, direct, latest...)
	want := describe(t, direct)
	for _, size := range []int{1, 17, 1000} {
		x := open(t, "", "")
		events := slices.Concat(all, all[:50])
		rand.New(rand.NewPCG(uint64(size), 0)).Shuffle(len(events), reflect.Swapper(events))
		for batch := range slices.Chunk(events, size) {
			put(t, x, batch...)
		}
		if got := describe(t, x); !reflect.DeepEqual(got, want) {
			t.Errorf("in batches of %d:\n got %v\nwant %v", size, got, want)
		}
	}
}

func TestEveryMixOfFiltersGivesWhatAScanGives(t *testing.T) {
	all, latest := events()
	x := open(t, "", "")
	dice := rand.New(rand.NewPCG(3, 4))
	put(t, x, all...)
	february := tender.NewDate(2024, time.February, 1)
	for range 100 {
		f := Filter{
			Market: pick(dice, "", "north"), Buyer: pick(dice, "", "", "Town", "Nobody"), Category: pick(dice, "", "roads"),
			Currency: pick(dice, "", "", "JPY"), From: pick(dice, 0, february), To: pick(dice, 0, february+40), Order: pick(dice, ByPriority, ByStake),
		}
		var want, got []string
		for _, s := range latest {
			if s.Status == tender.Flagged && cmp.Or(f.Market, s.Market) == s.Market && cmp.Or(f.Buyer, s.Buyer) == s.Buyer && cmp.Or(f.Category, s.Category) == s.Category &&
				cmp.Or(f.Currency, s.Currency) == s.Currency && (f.From+f.To == 0 || s.Date.Known() && s.Date >= f.From && s.Date <= cmp.Or(f.To, s.Date)) {
				want = append(want, report.TenderRef(s.Key).Text())
			}
		}
		last, unit := math.Inf(1), Unit{}
		got = walk(t, func(after string) (Page, error) {
			page, total, err := x.Queue(report.KindTender, f, after, 9)
			for _, e := range page.Entries {
				height := map[Order]float64{ByPriority: e.Priority(), ByStake: e.Score.Stake()}[f.Order]
				if f.Order == ByStake && unit.compare(e.Unit()) < 0 { // each unit starts from its own top
					last, unit = math.Inf(1), e.Unit()
				}
				if height > last || f.Order == ByStake && e.Unit() != unit || total != len(want) {
					t.Fatalf("%+v: %v follows %v, in a total of %d and not %d", f, height, last, total, len(want))
				}
				last = height
			}
			return page, err
		})
		slices.Sort(got)
		if !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Fatalf("%+v:\n got %v\nwant %v", f, got, want)
		}
	}
}

func profile(kind tender.Subject, id, name string, members ...string) *tender.Profile {
	p := &tender.Profile{Kind: kind, Market: "m", BidderID: id, GroupID: id, Name: name, Members: members, Status: tender.Flagged, Firm: &tender.FirmProfile{}}
	if kind == tender.OfGroup {
		p.Firm, p.Group = nil, &tender.GroupProfile{}
	}
	return p
}

func TestFirmsAndGroupsAreFilteredThroughTheirTendersAndMembers(t *testing.T) {
	x := open(t, "", "")
	s := &tender.Score{Market: "m", TenderID: "1", Buyer: "Town", Bids: []tender.Bid{{BidderID: "A"}, {BidderID: "B"}}}
	s.Status = tender.Flagged
	put(t, x, s)
	testenv.Must(t, x.Write(t.Context(), func(b *Batch) {
		for _, p := range []*tender.Profile{profile("firm", "A", ""), profile("firm", "C", ""), profile("group", "AB", "", "A", "B"), profile("group", "BC", "", "B", "C")} {
			b.Profile(p, kafka.Record{})
		}
		b.Verdict(&tender.Verdict{Market: "m", BidderID: "C", Label: tender.Collusive, Selection: tender.SelectedByReviewer}, kafka.Record{Time: time.Now()})
	}))
	for f, want := range map[Filter]string{{Buyer: "Town"}: "A AB", {Verdict: tender.Collusive}: "C BC", {Verdict: tender.Competitive}: ""} {
		var got []string
		for _, kind := range []report.Kind{report.KindFirm, report.KindGroup} {
			page, _, err := x.Queue(kind, f, "", 9)
			testenv.Must(t, err)
			for _, e := range page.Entries {
				got = append(got, e.ID)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%+v gives %v, not %s", f, got, want)
		}
	}
}

func TestAnIndexIsKeptOnlyForItsOwnLayoutAndPrefix(t *testing.T) {
	path := filepath.Join(t.TempDir(), "index.db")
	_, latest := events()
	for _, c := range []struct {
		prefix, change string
		markets        int
	}{{"a.", "SELECT 1", 2}, {"b.", "SELECT 1", 0}, {"a.", "UPDATE owner SET layout = 0", 0}, {"a.", "DROP TABLE owner", 0}} {
		x := open(t, path, "a.")
		put(t, x, latest...)
		testenv.Must(t, x.writer.exec(c.change))
		testenv.Must(t, x.Close())
		x = open(t, path, c.prefix)
		markets, err := x.Markets()
		testenv.Must(t, err)
		testenv.Must(t, x.Close())
		if len(markets) != c.markets {
			t.Errorf("%+v leaves %v", c, markets)
		}
	}
}

func TestAFileThatIsAnothersIsLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "index.db")
	if first, second := open(t, path, ""), open(t, path, ""); first.config.Path == second.config.Path {
		t.Error("two consoles share one index")
	}
	path = filepath.Join(t.TempDir(), "bids.csv")
	testenv.Must(t, os.WriteFile(path, []byte("tender_id,amount"), 0o600))
	_, err := Open(Config{Path: path, Codec: &wire.Codec{}, Log: zap.NewNop()})
	if kept, _ := os.ReadFile(path); err == nil || string(kept) != "tender_id,amount" {
		t.Errorf("it gives %v, and leaves %.20q", err, kept)
	}
}
