package transfer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/kafka/transfer"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// screensOf gives each tender's bids that count, and its predictors.
func screensOf(t *testing.T, bus *kafka.Bus) (screens []string) {
	for _, o := range kafkatest.All(t, bus, wire.Openings) {
		var features tender.Features
		new(score.Extractor).Extract(&o, 0, &features)
		features.Opening, features.Version, features.Notes = tender.Opening{}, tender.Version{}, nil
		screens = append(screens, fmt.Sprint(o.Listed(), string(wire.Features.AppendJSON(nil, &features))))
	}
	slices.Sort(screens)
	return screens
}

func TestAnErasedFirmIsNowhereAndItsTendersKeepTheirScreens(t *testing.T) {
	from := newStore(t)
	const rivals = `{"bidder_id": "B-1", "bidder_name": "Birch Ltd", "amount": 104}, {"bidder_id": "C-1", "amount": 105}, {"bidder_id": "GB-COH-7700123", "amount": 109}`
	for id, bids := range map[string]string{
		"plain":             `{"bidder_id": "GB-COH-770012", "bidder_name": "Alder Paving, Inc.", "amount": 100, "winner": true}`,
		"spelt":             `{"bidder_name": "ÁLDER PAVING INC", "amount": 101}`,
		"linked":            `{"bidder_id": "old-4471", "bidder_name": "Zelkova Roads", "amount": 102}`,
		"variants":          `{"bidder_id": "GB-COH-770012", "amount": 100}, {"bidder_id": "GB-COH-770012", "variant": "b", "amount": 90}`,
		"consortium":        `{"bidder_id": "Alder Paving / Elm JV", "members": ["GB-COH-770012", "E-1"], "amount": 103}`,
		"for GB-COH-770012": `{"bidder_id": "E-1", "amount": 99}`,
	} {
		kafkatest.SendBytes(t, from, wire.Openings.Spec, id,
			fmt.Sprintf(`{"market": "roads", "tender_id": %q, "title": "Repair of Alder Paving's work", "bids": [%s, %s]}`, id, bids, rivals))
	}
	publish(t, from, read.KindBids, "bridges", "tender_id,bidder_name,amount\nb,Alder Paving Incorporated,100\nb,Birch Ltd,120\n")
	publish(t, from, read.KindLinks, "", "bidder_id,other_id,relation,note\nold-4471,GB-COH-770012,same,\nB-1,C-1,owner,as with Zelkova Roads\n")
	publish(t, from, read.KindAwards, "roads", "tender_id,winner_id,title\nplain,GB-COH-770012,Paving\nother,B-1,See alderpaving.example\n")
	publish(t, from, read.KindCompanies, "roads", "company_id,name\nGB-COH-770012,株式会社榛の木舗装\nB-1,Birch Ltd\n")
	publish(t, from, read.KindVerdicts, "roads",
		"tender_id,bidder_id,label,note\n,alder paving inc.,collusive,\nplain,,collusive,\"ALDER-PAVING (old-4471) confessed, と榛の木舗装が\"\n")
	postRelease(t, from, "roads|ocds-1", `{"ocid": "ocds-1", "parties": [{"id": "1", "name": "Hornbeam Trading", "address": {"streetAddress": "9 Mill Lane"},
		"identifier": {"scheme": "GB-COH", "id": 770012}}, {"id": "2", "name": "Birch Ltd"}], "tender": {"description": "Hornbeam Trading objects"},
		"bids": {"details": [{"id": "1", "tenderers": [{"id": "1", "name": "Hornbeam Trading"}], "value": {"amount": 100.50}}]}}`)

	path, report := export(t, from, transfer.Options{WithoutFirms: []string{"GB-COH-770012"}})
	// The rival's longer number is meant to stay.
	everything := strings.ToLower(strings.ReplaceAll(testenv.Read(t, path), "7700123", ""))
	for _, trace := range []string{"lder", "770012", "4471", "zelkova", "榛の木", "hornbeam", "mill lane"} {
		if at := strings.Index(everything, trace); at >= 0 {
			t.Errorf("the export has %q", everything[max(0, at-60):min(len(everything), at+60)])
		}
	}
	want(t, "the markets that it was in", len(report.Erased), 2)
	to := imported(t, from, path)
	want(t, "the screens", screensOf(t, to), screensOf(t, from))
	testenv.Contains(t, testenv.Read(t, path), "GB-COH-7700123", "Birch Ltd", "Repair of [erased]'s work", "/ Elm JV")
	testenv.Contains(t, kafkatest.All(t, to, wire.Verdicts)[0].Note, "[erased] ([erased]) confessed")
	testenv.Contains(t, releasesOf(t, to)[0], `"tenderers":[{"id":"1"}],"value":{"amount":100.50}`, "Birch Ltd")
	left := []int{
		len(kafkatest.All(t, to, wire.Links)), len(kafkatest.All(t, to, wire.Awards)),
		len(kafkatest.All(t, to, wire.Companies)), len(kafkatest.All(t, to, wire.Verdicts)),
	}
	want(t, "the links, awards, companies and verdicts that are left", left, "[1 1 1 1]")
}
