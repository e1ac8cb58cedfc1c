package e2e

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
)

// spelledBids has three firms that win by turns, one of them under several spellings, and a fourth under two names.
func spelledBids() string {
	var file strings.Builder
	file.WriteString("tender_id,date,bidder,amount\n")
	for i := range 40 {
		alder := []string{"Alder Paving Inc", "ALDER PAVING INC.", "Alder Paving"}[i/3%3]
		firms := []string{alder, "Birch Roads", "Cedar Works"}
		for place, firm := range []string{firms[i%3], firms[(i+1)%3], firms[(i+2)%3], []string{"Dale Civil", "Elm Civil"}[i%2]} {
			fmt.Fprintf(&file, "T-%d,%d-%02d-15,%s,%d\n", i, 2020+i/12, 1+i%12, firm, 1000+place*(100+i))
		}
	}
	return file.String()
}

// tieTexts gives a profile's ties as the file commands print them.
func tieTexts(profile row) any {
	texts := []any{}
	ties, _ := profile["ties"].([]any)
	for _, tie := range ties {
		texts = append(texts, tie.(map[string]any)["text"])
	}
	return texts
}

func TestLinksByFileGatewayAndTopicGiveWhatTheFileCommandsDo(t *testing.T) {
	s := newSite(t)
	const header, owners = "bidder_id,other_id,relation\n", "alder paving,Birch Roads,owner\n"
	bids := s.write("bids.csv", spelledBids())
	links := s.write("links.csv", header+owners+"Birch Roads,Cedar Works,owner\nDale Civil,Elm Civil,same\n")
	p := s.run("gateway", "featurizer", "scorer", "trainer", "markets")
	s.do("publish", bids)
	s.do("retrain", "--rescore")
	s.drain()
	s.do("publish", s.write("some.csv", header+owners+"Dale Civil,Elm Civil,distinct\n"), "--kind", "links")
	p.post(t, "/v1/links", `[{"bidder_id": "Birch Roads", "other_id": "Cedar Works", "relation": "owner"},
		{"bidder_id": "Elm Civil", "other_id": "Dale Civil", "relation": "same"}]`)

	want := map[string][]row{
		"firm":  s.rows("firms", bids, "--links", links, "--format", "jsonl"),
		"group": s.rows("groups", bids, "--links", links, "--format", "jsonl"),
	}
	if len(want["firm"]) != 4 || len(want["group"]) == 0 || len(want["group"][0]["ties"].([]any)) != 3 {
		t.Fatalf("the file gives %v", want)
	}
	kafkatest.Eventually(t, "the stream equals the file", func() bool {
		profiles := s.tail("profiles")
		for kind, rows := range want {
			got := standing(profiles, kind)
			for _, w := range rows {
				g := got[w.text(subjectIDs[kind])]
				same := func(name string) bool { return reflect.DeepEqual(g[name], w[name]) }
				if len(got) != len(rows) || !same("score") || !same("reasons") || !same("notes") || !reflect.DeepEqual(tieTexts(g), w["ties"]) {
					return false
				}
			}
		}
		return true
	})
}
