package featurizer_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/featurizer"
)

const header = "tender_id,revision,tender_status,buyer,date,amount\n"

func batchOf(t *testing.T, report *read.Report, files ...string) *read.Batch {
	t.Helper()
	var sources []read.Source
	for _, rows := range files {
		sources = append(sources, read.Source{Name: "bids.csv", Reader: strings.NewReader(header + rows)})
	}
	batch, err := read.ReadBatch(read.KindBids, sources, read.Options{Market: "roads", Report: report})
	testenv.Must(t, err)
	return batch
}

func openingsOf(batch *read.Batch) []tender.Opening {
	openings := make([]tender.Opening, batch.Bids.Len())
	for i := range openings {
		batch.Bids.Opening(i, &openings[i])
	}
	return openings
}

// inFiles gives the JSON of what the file commands take of each tender.
func inFiles(t *testing.T, files ...string) map[tender.Key]string {
	held := map[tender.Key]string{}
	for _, o := range openingsOf(batchOf(t, nil, files...)) {
		held[o.Key] = string(wire.Openings.AppendJSON(nil, &o))
	}
	return held
}

// inStream gives the same of the features whose versions are highest as text, once the featurizer has caught up.
func inStream(t *testing.T, bus *kafka.Bus) map[tender.Key]string {
	testenv.Must(t, bus.Await(t.Context(), featurizer.Name, wire.Openings.Spec, nil))
	held, versions := map[tender.Key]string{}, map[tender.Key]string{}
	for _, r := range kafkatest.All(t, bus, wire.Features) {
		if r.Version.String() > versions[r.Key] {
			held[r.Key], versions[r.Key] = string(wire.Openings.AppendJSON(nil, &r.Opening)), r.Version.String()
			if r.Withdrawn {
				delete(held, r.Key)
			}
		}
	}
	return held
}

func wantEqual(t *testing.T, stream, files map[tender.Key]string) {
	t.Helper()
	if !maps.Equal(stream, files) {
		t.Fatalf("the stream holds\n%v\nand the files\n%v", stream, files)
	}
}

func TestACorrectionHoldsOrIsRefusedAsInFiles(t *testing.T) {
	first := "numbered,3,,Leeds,2020-05-01,100\n17,,,Leeds,2020-05-01,100\nmoved,,,Leeds,2020-05-01,100\n"
	second := "numbered,,cancelled,,,\n17,,,York,2023-05-01,200\nmoved,,,Leeds,2021-05-01,100\n"
	for i := range 20 {
		first += fmt.Sprintf("t%d,1,,Leeds,2020-05-01,100\n", i)
		second += fmt.Sprintf("t%d,1,,Leeds,2020-05-01,%d\n", i, 200+i)
	}
	var report read.Report
	batchOf(t, &report, first, second)
	want := inFiles(t, first, second)
	all := fmt.Sprint(want)
	if report.Warnings.Count != 2 || strings.Count(all, `"amount":2`) != 20 || strings.Contains(all, "York") || strings.Contains(all, "cancelled") {
		t.Fatalf("the files give %v, with %s", all, report.Summary())
	}
	for way, send := range map[string]func(*testing.T, *kafka.Bus, *read.Batch) []string{
		"publish": func(t *testing.T, bus *kafka.Bus, batch *read.Batch) []string {
			receipt, err := bus.Publish(t.Context(), batch, nil)
			testenv.Must(t, err)
			return receipt.Refused
		},
		"producer": func(t *testing.T, bus *kafka.Bus, batch *read.Batch) []string {
			kafkatest.Send(t, bus, wire.Openings, openingsOf(batch)...)
			return nil
		},
	} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			bus := kafkatest.Bus(t)
			stop := kafkatest.Serve(t, bus, featurizer.Run)
			send(t, bus, batchOf(t, nil, first))
			wantEqual(t, inStream(t, bus), inFiles(t, first))
			stop() // what holds must outlive the worker
			kafkatest.Serve(t, bus, featurizer.Run)
			causes := send(t, bus, batchOf(t, nil, second))
			wantEqual(t, inStream(t, bus), want)
			for _, letter := range kafkatest.All(t, bus, wire.DeadLetters) {
				causes = append(causes, letter.Reason)
			}
			testenv.Contains(t, strings.Join(causes, "\n"), "cannot replace or cancel revision 3", "another buyer and the date 2023-05-01")
			if len(causes) != 2 {
				t.Errorf("refused: %q", causes)
			}
		})
	}
}

func TestAMarketIsNotSplitByItsSpelling(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	in := func(market string) tender.Opening {
		return tender.Opening{Market: market, TenderID: "1", Bids: []tender.Bid{{Amount: 1}}}
	}
	// An earlier release let these two in.
	kafkatest.Send(t, bus, wire.Features, tender.Features{Opening: in("old")}, tender.Features{Opening: in("Old")})
	kafkatest.Serve(t, bus, featurizer.Run)
	kafkatest.Send(t, bus, wire.Openings, in("Roads"), in("old"), in("Old"))
	inStream(t, bus)
	kafkatest.Send(t, bus, wire.Openings, in("roads"))
	held, letters := inStream(t, bus), kafkatest.All(t, bus, wire.DeadLetters)
	if len(held) != 3 || len(letters) != 1 || !strings.Contains(letters[0].Reason, `"roads" differs from "Roads"`) {
		t.Fatalf("the stream holds %v, and refused %+v", held, letters)
	}
	const file = "1,,,,,1\n"
	if _, err := bus.Publish(t.Context(), batchOf(t, nil, file), nil); !errors.As(err, new(*kafka.SpellingError)) {
		t.Fatalf("publishing to roads: %v", err)
	}
	for _, market := range []string{"Roads", "old", "Old"} {
		_, err := bus.WithdrawMarket(t.Context(), market, "")
		testenv.Must(t, err)
	}
	_, err := bus.Publish(t.Context(), batchOf(t, nil, file), nil)
	testenv.Must(t, err)
	held = inStream(t, bus)
	maps.DeleteFunc(held, func(k tender.Key, _ string) bool { return strings.EqualFold(k.Market, "old") })
	wantEqual(t, held, inFiles(t, file))
}

// randomFile draws on few tenders and few contents, so that files often repeat and undo each other.
func randomFile(random *rand.Rand) (rows string) {
	for _, id := range random.Perm(6)[:1+random.IntN(4)] {
		revision := ""
		if id%2 == 0 {
			revision = fmt.Sprint(random.IntN(3))
		}
		if random.IntN(6) == 0 {
			rows += fmt.Sprintf("t%d,%s,cancelled,,,\n", id, revision)
		} else {
			rows += fmt.Sprintf("t%d,%s,,,,%d\n", id, revision, 100+random.IntN(2))
		}
	}
	return rows
}

func TestAfterWithdrawalsTheStreamEqualsTheFilesThatRemain(t *testing.T) {
	testenv.Slow(t, "300 steps go through a broker")
	t.Parallel()
	bus := kafkatest.Bus(t)
	kafkatest.Serve(t, bus, featurizer.Run)
	random := rand.New(rand.NewPCG(1, 2))
	type sent struct{ id, file string }
	var standing []sent
	for step := range 300 {
		switch draw := random.IntN(100); {
		case draw < 2 && len(standing) > 0:
			_, err := bus.WithdrawMarket(t.Context(), "roads", "")
			testenv.Must(t, err)
			standing = nil
		case draw < 40 && len(standing) > 0:
			if id := standing[random.IntN(len(standing))].id; id != "" {
				_, err := bus.WithdrawPublication(t.Context(), id, "")
				testenv.Must(t, err)
				standing = slices.DeleteFunc(standing, func(s sent) bool { return s.id == id })
			}
		case draw < 45:
			file := randomFile(random)
			kafkatest.Send(t, bus, wire.Openings, openingsOf(batchOf(t, nil, file))...)
			standing = append(standing, sent{"", file})
		default:
			file := randomFile(random)
			receipt, err := bus.Publish(t.Context(), batchOf(t, nil, file), nil)
			testenv.Must(t, err)
			standing = append(standing, sent{receipt.Publication, file})
		}
		if step%5 == 4 {
			var files []string
			for _, s := range standing {
				files = append(files, s.file)
			}
			wantEqual(t, inStream(t, bus), inFiles(t, files...))
		}
	}
}
