package kafka_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

type notices = kafka.Handler[tender.Notice]

func notice(id string) string { return fmt.Sprintf(`{"tender_id":%q}`, id) }

// award turns each notice into an award, so that a test can see what was handled.
func award(ctx context.Context, events []kafka.Event[tender.Notice], out *kafka.Outbox) error {
	for _, e := range events {
		if err := out.Derive(ctx, e.Record, wire.Awards, &tender.Award{Notice: e.Value, WinnerID: "w", WinnerName: e.Value.Title}); err != nil {
			return err
		}
	}
	return nil
}

func service(h notices) func(context.Context, *kafka.Bus) error {
	return kafka.Service[tender.Notice]{
		Name: "awarder", Input: wire.Notices, Batch: 3,
		Open: func(context.Context, int) (notices, error) { return h, nil },
	}.Run
}

func awarded(t *testing.T, bus *kafka.Bus) (ids []string) {
	t.Helper()
	testenv.Must(t, bus.Await(t.Context(), "awarder", wire.Notices.Spec, nil))
	for _, a := range kafkatest.All(t, bus, wire.Awards) {
		ids = append(ids, a.TenderID)
	}
	slices.Sort(ids)
	return ids
}

func want(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func TestMalformedEventGoesToDeadLettersAndItsPartitionGoesOn(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	fits := fmt.Sprintf(`{"tender_id":"big","title":%q}`, strings.Repeat("x", 600_000)) // but its award does not
	huge := strings.Repeat("y", 1_000_000)
	kafkatest.SendBytes(t, bus, wire.Notices.Spec, "k", notice("a"), "\xff\x00garbage", `{"title":"no id"}`, fits, huge, notice("b"))
	kafkatest.Serve(t, bus, service(notices{Handle: award}))
	want(t, awarded(t, bus), "a", "b")
	letters := kafkatest.All(t, bus, wire.DeadLetters)
	slices.SortFunc(letters, func(a, b wire.DeadLetter) int { return int(a.Offset - b.Offset) })
	if len(letters) != 4 {
		t.Fatalf("%d dead letters, want 4", len(letters))
	}
	for i, w := range []struct{ value, reason string }{
		{"\xff\x00garbage", "neither a JSON object"}, {`{"title":"no id"}`, "tender_id: is missing"}, {fits, "the limit is"}, {huge, "the limit is"},
	} {
		l := letters[i]
		if string(l.Value) != w.value || !strings.Contains(l.Reason, w.reason) || l.Offset != int64(i+1) || l.Topic != wire.Notices.Name || string(l.Key) != "k" {
			t.Errorf("dead letter %d: %s offset %d, %d bytes, reason %q", i, l.Topic, l.Offset, len(l.Value), l.Reason)
		}
	}
}

func TestFailedBatchIsNotCommittedAndIsHandledAgain(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	kafkatest.SendBytes(t, bus, wire.Notices.Spec, "k", notice("a"), notice("b"))
	broken := errors.New("broken")
	err := service(notices{Handle: func(ctx context.Context, events []kafka.Event[tender.Notice], out *kafka.Outbox) error {
		return errors.Join(award(ctx, events, out), broken)
	}})(t.Context(), bus)
	if !errors.Is(err, broken) {
		t.Fatalf("the service ended with %v", err)
	}
	kafkatest.Serve(t, bus, service(notices{Handle: award}))
	want(t, awarded(t, bus), "a", "b")
}

func TestRestartRestoresWhatWasHandledAndRepeatsNothing(t *testing.T) {
	restartRepeatsNothing(t, func(*kafka.Bus) {})
}

func restartRepeatsNothing(t *testing.T, whileStopped func(*kafka.Bus)) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	kafkatest.SendBytes(t, bus, wire.Notices.Spec, "k", notice("a"), notice("b"))
	stop := kafkatest.Serve(t, bus, service(notices{Handle: award}))
	want(t, awarded(t, bus), "a", "b")
	stop()
	whileStopped(bus)

	var restored []string
	kafkatest.SendBytes(t, bus, wire.Notices.Spec, "k", notice("c"))
	stop = kafkatest.Serve(t, bus, service(notices{Handle: award, Restore: func(e *kafka.Event[tender.Notice]) error {
		restored = append(restored, e.Value.TenderID)
		return nil
	}}))
	want(t, awarded(t, bus), "a", "b", "c")
	stop()
	want(t, restored, "a", "b")
}

func TestNothingIsCommittedWhileOutputsAreOwed(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	kafkatest.SendBytes(t, bus, wire.Notices.Spec, "k", notice("a"))
	stop := kafkatest.Serve(t, bus, service(notices{Handle: award, Settle: func(context.Context, bool, *kafka.Outbox) (bool, error) { return false, nil }}))
	kafkatest.Eventually(t, "the notice is handled", func() bool { return len(kafkatest.All(t, bus, wire.Awards)) == 1 })
	stop()
	kafkatest.Serve(t, bus, service(notices{Handle: award}))
	want(t, awarded(t, bus), "a", "a")
}

func TestWorkersJoiningAndLeavingLoseNothing(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	var sent []string
	var mu sync.Mutex
	handled := map[string]int{}
	worker := func(name string) func() {
		return kafkatest.Serve(t, bus, service(notices{Handle: func(ctx context.Context, events []kafka.Event[tender.Notice], out *kafka.Outbox) error {
			mu.Lock()
			handled[name]++
			mu.Unlock()
			return award(ctx, events, out)
		}}))
	}
	sendUntil := func(name string) {
		kafkatest.Eventually(t, name+" has had work", func() bool {
			id := fmt.Sprintf("%05d", len(sent))
			sent = append(sent, id)
			kafkatest.SendBytes(t, bus, wire.Notices.Spec, id, notice(id))
			mu.Lock()
			defer mu.Unlock()
			return handled[name] > 2
		})
	}
	stopFirst := worker("first")
	sendUntil("first")
	worker("second")
	sendUntil("second")
	stopFirst()
	worker("third")
	sendUntil("third")
	want(t, slices.Compact(awarded(t, bus)), sent...)
}

func franz(t *testing.T, bus *kafka.Bus, options ...kgo.Opt) *kgo.Client {
	client, err := kgo.NewClient(append(options, kgo.SeedBrokers(bus.Brokers...), kgo.RecordPartitioner(kgo.ManualPartitioner()))...)
	testenv.Must(t, err)
	t.Cleanup(client.Close)
	return client
}

func TestAbortedTransactionsAreNeverHandled(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	testenv.Must(t, bus.Prepare(t.Context(), wire.Notices.Spec))
	first := franz(t, bus, kgo.TransactionalID(bus.Codec.Prefix+"1"))
	second := franz(t, bus, kgo.TransactionalID(bus.Codec.Prefix+"2"))
	write := func(client *kgo.Client, id string) {
		testenv.Must(t, client.ProduceSync(t.Context(), &kgo.Record{Topic: bus.Codec.Prefix + wire.Notices.Name, Value: []byte(notice(id))}).FirstErr())
	}
	testenv.Must(t, first.BeginTransaction())
	testenv.Must(t, second.BeginTransaction())
	write(first, "aborted-1")
	write(second, "kept-1")
	write(first, "aborted-2")
	testenv.Must(t, first.EndTransaction(t.Context(), kgo.TryAbort))
	testenv.Must(t, second.EndTransaction(t.Context(), kgo.TryCommit))
	testenv.Must(t, first.BeginTransaction())
	testenv.Must(t, second.BeginTransaction())
	write(first, "kept-2")
	write(second, "aborted-3")
	testenv.Must(t, first.EndTransaction(t.Context(), kgo.TryCommit))
	testenv.Must(t, second.EndTransaction(t.Context(), kgo.TryAbort))
	kafkatest.Eventually(t, "five records and four markers are stable", func() bool {
		ends, err := bus.Ends(t.Context(), wire.Notices.Spec)
		return err == nil && ends[0] >= 9
	})

	kafkatest.Serve(t, bus, service(notices{Handle: award}))
	want(t, awarded(t, bus), "kept-1", "kept-2") // this also waits for a commit past the last marker
	if replayed, letters := kafkatest.All(t, bus, wire.Notices), kafkatest.All(t, bus, wire.DeadLetters); len(replayed) != 2 || len(letters) != 0 {
		t.Fatalf("replayed %d notices and found %d dead letters, want 2 and 0", len(replayed), len(letters))
	}
}

func TestDeletedOffsetsAreReported(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	kafkatest.SendBytes(t, bus, wire.Notices.Spec, "k", notice("a"), notice("b"), notice("c"))
	ends, err := bus.Ends(t.Context(), wire.Notices.Spec)
	testenv.Must(t, err)
	request := kmsg.NewPtrDeleteRecordsRequest()
	request.Topics = []kmsg.DeleteRecordsRequestTopic{{
		Topic: bus.Codec.Prefix + wire.Notices.Name, Partitions: []kmsg.DeleteRecordsRequestTopicPartition{{Partition: int32(slices.Index(ends, 3)), Offset: 2}},
	}}
	_, err = request.RequestWith(t.Context(), franz(t, bus))
	testenv.Must(t, err)

	kafkatest.Serve(t, bus, service(notices{Handle: award}))
	want(t, awarded(t, bus), "c")
	if letters := kafkatest.All(t, bus, wire.DeadLetters); len(letters) != 1 || !strings.Contains(letters[0].Reason, "offsets 0 to 1 were deleted") {
		t.Fatalf("dead letters: %+v", letters)
	}
}

func TestOnlyATopicThatWouldLoseHistoryIsReported(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	core, logs := observer.New(zap.WarnLevel)
	bus.Log = zap.New(core)
	_, err := (&kafkago.Client{Addr: kafkago.TCP(bus.Brokers...)}).CreateTopics(t.Context(), &kafkago.CreateTopicsRequest{Topics: []kafkago.TopicConfig{
		{Topic: bus.Codec.Prefix + wire.Verdicts.Name, NumPartitions: 1, ReplicationFactor: 1, ConfigEntries: []kafkago.ConfigEntry{{ConfigName: "retention.ms", ConfigValue: "86400000"}}},
		{Topic: bus.Codec.Prefix + wire.Models.Name, NumPartitions: 2, ReplicationFactor: 1},
	}})
	testenv.Must(t, err)
	testenv.Must(t, bus.Prepare(t.Context(), wire.Verdicts.Spec, wire.Features.Spec, wire.DeadLetters.Spec))
	if found := logs.FilterMessageSnippet("set it to").All(); len(found) != 1 || !strings.Contains(found[0].Message, "retention.ms=86400000") {
		t.Errorf("warnings: %v", logs.All())
	}
	if err := bus.Prepare(t.Context(), wire.Models.Spec); err == nil || !strings.Contains(err.Error(), "must have one partition") {
		t.Errorf("an ordered topic with two partitions gave %v", err)
	}
}

func TestWaitingForAServiceThatIsNotRunningFails(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	kafkatest.SendBytes(t, bus, wire.Notices.Spec, "k", notice("a"))
	kafkatest.Eventually(t, "the missing service is named", func() bool { // a new Kafka takes a moment to serve groups
		bus.Patience = time.Second
		err := bus.Await(t.Context(), "awarder", wire.Notices.Spec, nil)
		if err == nil {
			t.Fatal("the wait ended although nothing was handled")
		}
		return strings.Contains(err.Error(), "no awarder is running")
	})
}

func TestABrokerThatNeverAnswersIsNamed(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Must(t, err)
	testenv.Must(t, listener.Close())
	bus := kafka.New(kafka.Config{Brokers: []string{listener.Addr().String()}, Patience: 50 * time.Millisecond})
	defer bus.Close()
	var unreachable *kafka.UnreachableError
	if _, err := bus.Ends(t.Context(), wire.Flags.Spec); !errors.As(err, &unreachable) || !strings.Contains(err.Error(), listener.Addr().String()) {
		t.Fatalf("got %v", err)
	}
}
