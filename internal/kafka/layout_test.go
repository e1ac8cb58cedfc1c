package kafka_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func wantRefusal(t *testing.T, err error, fault string) {
	t.Helper()
	if !errors.As(err, new(*kafka.LayoutError)) || !strings.Contains(err.Error(), fault) {
		t.Fatalf("got %v, want a refusal that says %q", err, fault)
	}
}

func sendCompany(t *testing.T, bus *kafka.Bus) error {
	return bus.Send(t.Context(), wire.Companies, tender.Company{Market: "m", CompanyID: "c"})
}

func TestChangedTopicsAreRefusedWhileRunningAndAtStartButCanBeRead(t *testing.T) {
	t.Parallel()
	testenv.Slow(t, "waits for the periodic check")
	awards := wire.Awards.Spec
	for fault, change := range map[string]func(*kafkatest.Admin){
		"tenders.awarded had 2 partitions and now has 3":   func(a *kafkatest.Admin) { a.Grow(awards, 3) },
		"tenders.announced had 2 partitions and now has 3": func(a *kafkatest.Admin) { a.Grow(wire.Notices.Spec, 3) },
		"models had 1 partitions and now has 2":            func(a *kafkatest.Admin) { a.Grow(wire.Models.Spec, 2) },
		"tenders.awarded has cleanup.policy=compact":       func(a *kafkatest.Admin) { a.Set(awards, "cleanup.policy", "compact") },
		"models was deleted":                               func(a *kafkatest.Admin) { a.Delete(wire.Models.Spec) },
		"tenders.awarded was deleted": func(a *kafkatest.Admin) {
			a.Delete(awards)
			a.Create(awards, 2)
		},
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			bus := kafkatest.Bus(t)
			testenv.Must(t, bus.Prepare(t.Context(), wire.Models.Spec))
			kafkatest.SendBytes(t, bus, wire.Notices.Spec, "k", notice("a"))
			ended := make(chan error)
			go func() {
				ended <- bus.Guard(t.Context(), func(ctx context.Context) error { return service(notices{Handle: award})(ctx, bus) })
			}()
			want(t, awarded(t, bus), "a")

			change(kafkatest.NewAdmin(t, bus))
			wantRefusal(t, <-ended, fault)
			wantRefusal(t, sendCompany(t, bus), fault)
			wantRefusal(t, sendCompany(t, kafkatest.Another(t, bus)), fault)
			wantRefusal(t, service(notices{Handle: award})(t.Context(), kafkatest.Another(t, bus)), fault)
			reader := kafkatest.Another(t, bus)
			if notices, models := kafkatest.All(t, reader, wire.Notices), kafkatest.All(t, reader, wire.Models); len(notices) != 1 || len(models) != 0 {
				t.Errorf("read %d notices and %d models", len(notices), len(models))
			}
		})
	}
}

func TestCompactionThatRemovedNothingCanBeUndone(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	testenv.Must(t, sendCompany(t, bus))
	admin := kafkatest.NewAdmin(t, bus)
	admin.Set(wire.Companies.Spec, "cleanup.policy", "compact")
	wantRefusal(t, sendCompany(t, kafkatest.Another(t, bus)), "cleanup.policy=compact")
	admin.Set(wire.Companies.Spec, "cleanup.policy", "delete")
	testenv.Must(t, sendCompany(t, kafkatest.Another(t, bus)))
}

// Apache Kafka compacts when it likes, and the embedded broker's library when it is told to.
func TestCompactionThatRemovedRecordsIsRefusedWhateverTheSetting(t *testing.T) {
	t.Parallel()
	cluster, err := kfake.NewCluster(kfake.NumBrokers(1))
	testenv.Must(t, err)
	defer cluster.Close()
	bus := kafka.New(kafka.Config{Brokers: cluster.ListenAddrs(), Partitions: 1, Patience: kafkatest.Timeout})
	defer bus.Close()
	for _, key := range []string{"a", "b", "b", "c"} {
		kafkatest.SendBytes(t, bus, wire.Notices.Spec, key, notice(key))
	}
	admin := kafkatest.NewAdmin(t, bus)
	admin.Set(wire.Notices.Spec, "cleanup.policy", "compact")
	cluster.Compact()
	admin.Set(wire.Notices.Spec, "cleanup.policy", "delete")
	err = bus.Guard(t.Context(), func(ctx context.Context) error { return service(notices{Handle: award})(ctx, bus) })
	wantRefusal(t, err, "has lost offset 1")
	if read := kafkatest.All(t, kafkatest.Another(t, bus), wire.Notices); len(read) != 3 {
		t.Errorf("read %d notices", len(read))
	}
}

// earlierStore has scores as a release that kept no layout wrote them.
func earlierStore(t *testing.T) (*kafka.Bus, *kafkatest.Admin) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	admin := kafkatest.NewAdmin(t, bus)
	admin.Create(wire.Scores.Spec, 4)
	client, err := kgo.NewClient(kgo.SeedBrokers(bus.Brokers...)) // it places keys as Java does
	testenv.Must(t, err)
	defer client.Close()
	var records []*kgo.Record
	for i := range 20 {
		records = append(records, &kgo.Record{Topic: bus.Codec.Prefix + wire.Scores.Name, Key: fmt.Append(nil, "market ", i), Value: []byte("{}")})
	}
	testenv.Must(t, client.ProduceSync(t.Context(), records...).FirstErr())
	return bus, admin
}

func TestAnEarlierStoreAndANewTopicAreAdopted(t *testing.T) {
	bus, admin := earlierStore(t)
	testenv.Must(t, bus.Prepare(t.Context(), wire.Scores.Spec))
	added := wire.Spec{Name: "added"}
	testenv.Must(t, kafkatest.Another(t, bus).Prepare(t.Context(), wire.Scores.Spec, added))
	admin.Grow(added, 5)
	wantRefusal(t, sendCompany(t, kafkatest.Another(t, bus)), "added had 2 partitions and now has 5")
}

func TestAnEarlierStoreThatWasGrownIsNotAdopted(t *testing.T) {
	bus, admin := earlierStore(t)
	admin.Grow(wire.Scores.Spec, 6)
	wantRefusal(t, bus.Prepare(t.Context(), wire.Scores.Spec), "placed when it had fewer")
}

func TestACopyOfTheWholeStoreIsAdopted(t *testing.T) {
	t.Parallel()
	original, copied := kafkatest.Bus(t), kafkatest.Bus(t)
	testenv.Must(t, sendCompany(t, original))
	admin, client := kafkatest.NewAdmin(t, copied), franz(t, copied)
	for topic, partitions := range map[wire.Spec]int{kafka.LayoutTopic: 1, wire.Companies.Spec: 2} {
		admin.Create(topic, partitions)
		testenv.Must(t, (&kafka.Cursor{Bus: original, Topic: topic}).CatchUp(t.Context(), func(r kafka.Record) error {
			record := &kgo.Record{Topic: copied.Codec.Prefix + topic.Name, Partition: int32(r.Partition), Key: r.Key, Value: r.Value}
			return client.ProduceSync(t.Context(), record).FirstErr()
		}))
	}
	testenv.Must(t, sendCompany(t, copied))
}
