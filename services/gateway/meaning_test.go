package gateway

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// spellings gives some ways to write a field's value in JSON. The empty one leaves the field out.
type spellings []struct {
	field  string
	values []string
}

var (
	currencies = []string{``, ``, `null`, `"EUR"`, `" eur"`, `"€"`, `"Euro"`, `"n/a"`, `"$"`, `"CAD"`, `"kr."`, `"DKK"`, `"＄"`}
	firms      = []string{``, `"M\u00fcller"`, `"Mu\u0308ller"`, `" A "`, `"A\u200b"`, `"B\u00a0AG"`, `"B AG"`, `"N/A"`, `7`, `7.0`, `"007"`, `{"string": "C"}`}

	tenderSpellings = spellings{
		{"market", []string{``, `null`, `" "`, `"Z\u00fcrich"`, `"Zu\u0308rich\ufeff"`}},
		{"lot_id", []string{``, `2`, `2.0`, `" 2"`, `"a|b"`}},
		{"revision", []string{``, `null`, `3`, `"3"`, `3.0`, `{"long": 3}`}},
		{"tender_status", []string{``, ``, `"Active"`, `" complete "`, `"-"`, `"unsuccessful"`, `"Canceled"`}},
		{"date", []string{``, `""`, `"2024-02-29"`, `"2024-02-29T23:30:00-05:00"`}},
		{"currency", currencies},
		{"estimate", []string{``, `null`, `0`, `-5`, `1200`, `"1200.5"`, `{"double": 1200}`}},
		{"floor", []string{``, `null`, `0`, `-5`, `990`, `"990.5"`, `{"double": 990}`, `"2nd"`, `"n/a"`, `true`}},
		{"ceiling", []string{``, `null`, `0`, `1e999`, `1150`, `"1150.5"`, `{"long": 1150}`, `{"height": 3}`}},
		{"offers", []string{``, `null`, `0`, `2`, `300`, `300.0`, `"300"`, `7.5`, `{"int": 300}`, `[5]`, `[{"amount": 5}]`}},
		{"award_rule", []string{``, ``, `"Lowest Price"`, `"lowest\u00a0price"`, `" Average_Bid"`}},
		{"buyer", []string{``, `" Gen\u00e8ve"`, `"Gene\u0300ve"`, `"n/a"`}},
		{"title", []string{``, `"Road\u202fworks\n"`}},
		{"category", []string{``, `45000000`, `"45000000 "`}},
		{"region", []string{``, `"\tCH0"`}},
		{"fault", []string{``, ``, `"belongs on a bid"`}},
		{"status", []string{``, ``, `"cancelled"`}},
	}
	bidSpellings = spellings{
		{"bidder_id", firms},
		{"bidder_name", append(firms, `"`+strings.Repeat("long ", 300)+`"`)},
		{"winner", []string{``, ``, `null`, `true`, `0`, `"1"`, `"yes"`, `"Nein"`}},
		{"bid_status", []string{``, ``, ``, `"VALID"`, `"qualified"`, `"n/a"`, `"Rejected"`, `"no bid"`}},
		{"members", []string{``, ``, `null`, `[]`, `["X"]`, `["X", "X "]`, `["X", "n/a"]`, `["Y", " X"]`, `[7.0, "Mu\u0308ller"]`}},
		{"fault", []string{``, `null`, `""`, `" "`}},
	}
)

// object draws a value for each field, and writes them in any order among the given members.
func (s spellings) object(random *rand.Rand, members ...string) string {
	for _, f := range s {
		if value := f.values[random.IntN(len(f.values))]; value != "" {
			members = append(members, fmt.Sprintf("%q: %s", f.field, value))
		}
	}
	random.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	return "{" + strings.Join(members, ", ") + "}"
}

func untidyOpening(random *rand.Rand, id int) string {
	bids := make([]string, random.IntN(7))
	for i := range bids {
		amount := fmt.Sprintf([]string{`%d`, `%d.50`, `"%d.25"`, `%de0`, `{"double": %d}`}[random.IntN(5)], 1000+random.IntN(100))
		if random.IntN(30) == 0 {
			amount = "null"
		}
		members := []string{`"amount": ` + amount}
		if currency := currencies[random.IntN(len(currencies))]; currency != "" && random.IntN(4) == 0 {
			members = append(members, `"currency": `+currency)
		}
		bids[i] = bidSpellings.object(random, members...)
	}
	name := fmt.Sprintf([]string{`%d`, `%d.0`, `" %d"`, `"e\u0301%d"`}[random.IntN(4)], id)
	return tenderSpellings.object(random, `"tender_id": `+name, `"bids": [`+strings.Join(bids, ", ")+"]")
}

// results gives each opening's features as JSON, by its key. They hold the opening, its hash, and all that a score is made of.
func results(openings []tender.Opening) map[string]string {
	byKey := map[string]string{}
	var extractor score.Extractor
	for i := range openings {
		var record tender.Features
		extractor.Extract(&openings[i], 0, &record)
		byKey[record.Key.String()] = string(wire.Features.AppendJSON(nil, &record))
	}
	return byKey
}

// everyWay sends JSON Lines through a file, a file that is then published, the gateway and a topic. It returns the
// results, which must be the same by each.
func everyWay(t *testing.T, lines ...string) map[string]string {
	t.Helper()
	text := strings.Join(lines, "\n")
	batch, err := read.ReadBatch(read.KindBids, []read.Source{{Name: "file", Reader: strings.NewReader(text)}}, read.Options{})
	testenv.Must(t, err)
	openings := make([]tender.Opening, batch.Bids.Len())
	for i := range openings {
		batch.Bids.Opening(i, &openings[i])
	}
	want := results(openings)

	published := kafkatest.Bus(t)
	_, err = published.Publish(t.Context(), batch, nil)
	testenv.Must(t, err)
	ways := map[string]map[string]string{"publish": results(kafkatest.All(t, published, wire.Openings))}

	c, posted := openClient(t)
	c.must("/v1/openings", text)
	ways["the gateway"] = results(kafkatest.All(t, posted, wire.Openings))

	direct := kafkatest.Bus(t)
	kafkatest.SendBytes(t, direct, wire.Openings.Spec, "any", lines...)
	ways["a topic"] = results(kafkatest.All(t, direct, wire.Openings))

	for way, got := range ways {
		for key := range want {
			if got[key] != want[key] {
				t.Fatalf("by %s, %s is\n%s\nbut from a file\n%s", way, key, got[key], want[key])
			}
		}
		if len(got) != len(lines) {
			t.Fatalf("by %s, %d of %d openings came", way, len(got), len(lines))
		}
	}
	return want
}

func TestUntidyOpeningsGiveTheSameResultsByEveryWayIn(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lines := make([]string, 1000)
	for i := range lines {
		lines[i] = untidyOpening(random, i)
	}
	assessable := 0
	for _, result := range everyWay(t, lines...) {
		if strings.Contains(result, `"obstacle":""`) {
			assessable++
		}
	}
	if assessable < len(lines)/5 {
		t.Errorf("only %d openings could be assessed, so the predictors were hardly compared", assessable)
	}
}

func TestEveryWayInGivesTheDocumentedMeaning(t *testing.T) {
	got := everyWay(t, `{"tender_id": "t", "currency": "EUR", "floor": 1, "ceiling": 4, "offers": 30, "bids": [{"bidder_id": "Mu\u0308ller", "amount": 1, "currency": "€"}, `+
		`{"bidder_id": "JV1", "members": ["X"], "amount": 2}, {"bidder_id": "JV2", "members": ["Z", "Y"], "amount": 3}]}`)["default|t|"]
	testenv.Contains(t, got, `"obstacle":""`, "\"bidder_id\":\"M\u00fcller\"", `"members":["Y","Z"]`, `"floor":1,"ceiling":4,"offers":30`)
	if strings.Contains(got, `"X"`) {
		t.Errorf("a single member is a consortium in %s", got)
	}
}
