package publish_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/kafka/publish"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func source(content string) []read.Source {
	return []read.Source{{Name: "bids.csv", Reader: strings.NewReader(content)}}
}

func TestATenderTooLargeToSendIsNamedAndTheRestGoes(t *testing.T) {
	bus := kafkatest.Bus(t)
	batch, err := publish.Read(publish.Bids, source("tender_id,amount\n"+strings.Repeat("huge,1000\n", 60_000)+"small,1000\n"), read.Options{})
	kafkatest.Must(t, err)
	receipt, err := batch.Send(t.Context(), bus, nil)
	sent := kafkatest.All(t, bus, wire.Openings)
	if err != nil || len(sent) != 1 || receipt.Sent[wire.Openings.Name] != 1 || len(receipt.Refused) != 1 || !strings.Contains(receipt.Refused[0], "huge") {
		t.Fatalf("%d sent; receipt %+v: %v", len(sent), receipt, err)
	}
}

func ExampleRead() {
	batch, err := publish.Read(publish.Bids, source("tender_id,amount,label\na,100,collusive\na,101,collusive\nb,100,\n"), read.Options{Labels: true})
	fmt.Println(batch.Bids.Len(), len(batch.Verdicts), batch.Verdicts[0].TenderID, err)
	// Output: 2 1 a <nil>
}
