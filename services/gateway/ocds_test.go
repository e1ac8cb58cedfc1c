package gateway

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func release(day int, tag, content string) string {
	return fmt.Sprintf(`{"ocid": "ocds-1", "id": "%d", "date": "2026-01-%02dT00:00:00Z", "tag": [%q], %s}`, day, day, tag, content)
}

func firm(n int) string {
	return fmt.Sprintf(`{"id": "XX-%d", "name": "Firm %d", "identifier": {"scheme": "XX", "id": "%d"}}`, n, n, n)
}

func bids(more string, numbers ...int) string {
	var all []string
	for _, n := range numbers {
		all = append(all, fmt.Sprintf(`{"id": %d, %s "tenderers": [%s], "value": {"amount": %d}}`, n, more, firm(n), 100+n))
	}
	return `"bids": {"details": [` + strings.Join(all, ",") + `]}`
}

// One process, in releases that state only what changed.
var (
	announced = release(1, "tender", `"tender": {"title": "Bridge", "status": "active", "value": {"amount": 120}}`)
	opened    = release(2, "tenderUpdate", bids("", 1, 2, 3))
	lateBid   = release(3, "tenderUpdate", bids("", 4))
	withdrawn = release(4, "tenderUpdate", `"bids": {"details": [{"id": 2, "status": "withdrawn"}]}`)
	awarded   = release(5, "award", `"tender": {"status": "complete", "tenderers": [`+firm(1)+`]}, "awards": [{"id": "a", "suppliers": [`+firm(1)+`]}]`)
)

// sameAsFile checks that the last events are those that publish makes of one file.
func sameAsFile(t *testing.T, bus *kafka.Bus, file string) {
	t.Helper()
	direct := kafkatest.Bus(t)
	for _, kind := range []read.Kind{read.KindBids, read.KindNotices, read.KindAwards} {
		batch, err := read.ReadBatch(kind, []read.Source{{Name: "file", Reader: strings.NewReader(file)}}, read.Options{})
		testenv.Must(t, err)
		_, err = direct.Publish(t.Context(), batch, nil)
		testenv.Must(t, err)
	}
	events := func(bus *kafka.Bus) []map[string]string {
		return []map[string]string{last(t, bus, wire.Openings), last(t, bus, wire.Notices), last(t, bus, wire.Awards)}
	}
	if got, want := events(bus), events(direct); !slices.EqualFunc(got, want, maps.Equal) || len(want[0]) == 0 {
		t.Errorf("got\n%v\nwant\n%v", got, want)
	}
}

func TestReleasesPostedOneByOneMergeAsInAFile(t *testing.T) {
	all := []string{announced, opened, lateBid, withdrawn, awarded}
	for name, order := range map[string][]int{"in order": {0, 1, 2, 3, 4}, "backwards": {4, 3, 2, 1, 0}, "with repeats": {0, 1, 1, 4, 3, 2, 1}} {
		t.Run(name, func(t *testing.T) {
			_, bus := openClient(t)
			for _, i := range order { // each by a gateway that has just started
				newClient(t, bus, Limits{Kafka: kafkatest.Timeout}, serve.Config{}).must("/v1/ocds", `{"releases": [`+all[i]+`]}`)
			}
			sameAsFile(t, bus, strings.Join(all, "\n"))
			if got := last(t, bus, wire.Openings)["default|ocds-1|"]; strings.Count(got, `"amount":10`) != 4 || !strings.Contains(got, `"winner":true`) {
				t.Errorf("got %s", got)
			}
			if places, err := newJournal(bus).find(t.Context(), []string{"default|ocds-1"}); err != nil || len(places) != len(all) {
				t.Errorf("the journal has %d releases, %v", len(places), err)
			}
		})
	}
}

func TestReleasesPostedAtOnceToTwoGatewaysAllCount(t *testing.T) {
	one, bus := openClient(t)
	gateways := []*client{one, newClient(t, bus, Limits{Kafka: kafkatest.Timeout}, serve.Config{})}
	one.must("/v1/ocds", announced)
	file := announced
	var posting sync.WaitGroup
	for n := 2; n < 14; n++ {
		body := release(n, "tenderUpdate", bids("", n))
		file += body
		posting.Go(func() {
			if got := gateways[n%2].post("/v1/ocds", body); got.status != 200 {
				t.Errorf("got %v", got)
			}
		})
	}
	posting.Wait()
	sameAsFile(t, bus, file)
}

func TestAFragmentDoesNotReplaceWhatCameByAnotherWay(t *testing.T) {
	c, bus := openClient(t)
	c.must("/v1/openings", `{"tender_id": "ocds-1", "bids": [{"amount": 100}, {"amount": 120}]}`)
	got := c.must("/v1/ocds", awarded).fields(t)
	if fmt.Sprint(got["sent"]) != "map[tenders.awarded:1]" || len(got["held_back"].([]any)) != 2 {
		t.Errorf("got %v", got)
	}
	if openings := kafkatest.All(t, bus, wire.Openings); len(openings) != 1 {
		t.Errorf("got %v", openings)
	}
}

func TestAnOpeningWhoseBidsMoveToALotIsCancelled(t *testing.T) {
	c, bus := openClient(t)
	c.must("/v1/ocds", announced+opened)
	c.must("/v1/ocds", release(3, "tenderUpdate", bids(`"relatedLots": ["A"],`, 1, 2, 3)))
	standing := map[string]tender.Standing{}
	for _, o := range kafkatest.All(t, bus, wire.Openings) {
		standing[o.LotID] = o.Standing
	}
	if !maps.Equal(standing, map[string]tender.Standing{"": tender.Cancelled, "A": tender.Active}) {
		t.Errorf("got %v", standing)
	}
}

func TestMarketsKeepTheirReleasesApartAndCompaniesGoOnlyOnRequest(t *testing.T) {
	c, bus := openClient(t)
	c.must("/v1/ocds?market=a", announced+opened)
	wantEmpty(t, bus, wire.Companies.Spec)
	c.must("/v1/ocds?market=b&companies=true", `{"records": [{"ocid": "ocds-1", "releases": [`+announced+","+lateBid+`]}]}`)
	if got := last(t, bus, wire.Openings)["b|ocds-1|"]; strings.Count(got, `"amount"`) != 1 || len(last(t, bus, wire.Companies)) != 1 {
		t.Errorf("got %s and %v", got, last(t, bus, wire.Companies))
	}
}

func TestBadOCDSIsNamedAndNothingIsKept(t *testing.T) {
	c, bus := openClient(t)
	for body, says := range map[string]string{
		opened + `{"id": "x", "tender": {}}`: "release 2: the ocid is empty",
		announced + release(2, "tender", `"bids": {"details": [{"id": 1, "value": {"amount": "ten"}}]}`): `{"number":2,"field":"bids.details.value.amount"`,
		opened + "\n{": "cut short",
		first:          "ocid",
		strings.Repeat(`{"releases": [`, 20) + opened + strings.Repeat("]}", 20): "nesting",
	} {
		if got := c.post("/v1/ocds", body); got.status/100 != 4 || !strings.Contains(got.body, says) {
			t.Errorf("got %v, want %s", got, says)
		}
	}
	wantEmpty(t, bus, kafka.JournalTopic, wire.Openings.Spec, wire.Notices.Spec)
}

func TestAPublishersPackageYieldsAllThatItHolds(t *testing.T) {
	file := testenv.Read(t, testenv.Shared(t, "data/ocds/armenia-release-package.json"))
	c, bus := openClient(t)
	for range 2 { // the second time, from the journal
		c.must("/v1/ocds", file)
		sameAsFile(t, bus, file)
	}
}
