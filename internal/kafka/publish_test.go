package kafka_test

import (
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func TestATenderTooLargeToSendIsNamedAndTheRestGoes(t *testing.T) {
	bus := kafkatest.Bus(t)
	file := strings.NewReader("tender_id,amount\n" + strings.Repeat("huge,1000\n", 60_000) + "small,1000\n")
	batch, err := read.ReadBatch(read.KindBids, []read.Source{{Name: "bids.csv", Reader: file}}, read.Options{})
	testenv.Must(t, err)
	receipt, err := bus.Publish(t.Context(), batch, nil)
	sent := kafkatest.All(t, bus, wire.Openings)
	if err != nil || len(sent) != 1 || receipt.Sent[wire.Openings.Name] != 1 || len(receipt.Refused) != 1 || !strings.Contains(receipt.Refused[0], "huge") {
		t.Fatalf("%d sent; receipt %+v: %v", len(sent), receipt, err)
	}
}
