package registry_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/broker"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func file(name string) registry.File {
	return registry.File{Kind: "word", Name: name, Bytes: []byte(name)}
}

func cache(r *registry.Registry) *registry.Cache[string] {
	return registry.NewCache(r, "word", func(file []byte) (string, error) {
		if string(file) == "unreadable" {
			return "", errors.New("not a word")
		}
		return string(file), nil
	}, func() string { return "starter" })
}

// uses checks what a worker that starts now would use.
func uses(t *testing.T, bus *kafka.Bus, market, want string) (activation int64) {
	t.Helper()
	r := registry.New(bus)
	testenv.Must(t, r.Sync(t.Context()))
	got, activation, err := cache(r).For(t.Context(), market)
	if err != nil || got != want {
		t.Fatalf("market %s uses %q, want %q: %v", market, got, want, err)
	}
	return activation
}

func TestPromotionsPinsAndRollbacks(t *testing.T) {
	bus, ctx := kafkatest.Bus(t), t.Context()
	r := registry.New(bus)
	promote := func(name string, want bool) {
		t.Helper()
		if promoted, err := r.Promote(ctx, "m", file(name), "it is better"); err != nil || promoted != want {
			t.Fatalf("promoting %s: %v, %v", name, promoted, err)
		}
	}
	promote("first", true)
	promote("second", true)
	before := uses(t, bus, "m", "second")
	if n := uses(t, bus, "other", "starter"); n != 0 {
		t.Errorf("another market is at activation %d", n)
	}

	testenv.Must(t, r.Rollback(ctx, "word", "m", "test"))
	promote("third", false)
	// A promotion that was already on its way when the rollback came.
	kafkatest.Send(t, bus, wire.Models, wire.ModelEvent{Market: "m", Activation: &wire.Activation{Kind: "word", Model: "third", Cause: wire.Promotion}})
	if after := uses(t, bus, "m", "first"); after <= before {
		t.Errorf("the rollback is activation %d, so its scores would lose to those of %d", after, before)
	}
	testenv.Must(t, r.Rollback(ctx, "word", "m", "test"))
	uses(t, bus, "m", "starter")
	if r.Rollback(ctx, "word", "m", "test") == nil || r.Pin(ctx, "word", "m", "unheard-of", "test") == nil {
		t.Error("went back past the starter, or pinned a model that does not exist")
	}

	testenv.Must(t, r.Unpin(ctx, "word", "m", "test"))
	promote("third", true)
	testenv.Must(t, r.Pin(ctx, "word", registry.AllMarkets, "first", "test"))
	uses(t, bus, "m", "third")
	uses(t, bus, "other", "first")
}

func TestALargeModelTravelsInChunksAndOnlyOnce(t *testing.T) {
	bus := kafkatest.Bus(t)
	large := registry.File{Kind: "word", Name: "large", Bytes: make([]byte, 2_000_000)}
	_, _ = rand.NewChaCha8([32]byte{}).Read(large.Bytes)
	testenv.Must(t, registry.New(bus).Publish(t.Context(), "m", large))
	r := registry.New(bus)
	testenv.Must(t, r.Publish(t.Context(), "m", large))
	got, err := r.Fetch(t.Context(), "large")
	if chunks := len(kafkatest.All(t, bus, wire.ModelChunks)); err != nil || !bytes.Equal(got, large.Bytes) || chunks != 3 {
		t.Fatalf("%d bytes in %d chunks: %v", len(got), chunks, err)
	}
}

func TestADamagedModelLeavesTheOneBeforeInUse(t *testing.T) {
	bus := kafkatest.Bus(t)
	r := registry.New(bus)
	for _, name := range []string{"sound", "unreadable"} {
		_, err := r.Promote(t.Context(), "m", file(name), "")
		testenv.Must(t, err)
	}
	uses(t, bus, "m", "sound")
	for name, chunks := range map[string][]int64{"half-sent": {0, 99}, "corrupt": {1}, "unannounced": nil} {
		if chunks != nil {
			kafkatest.Send(t, bus, wire.Models, wire.ModelEvent{Manifest: &wire.Manifest{Kind: "word", Model: name, SHA256: "00", Chunks: chunks}})
		}
		kafkatest.Send(t, bus, wire.Models, wire.ModelEvent{Market: "m", Activation: &wire.Activation{Kind: "word", Model: name, Cause: wire.Promotion}})
		uses(t, bus, "m", "sound")
	}
}

func Example() {
	ctx := context.Background()
	embedded, err := broker.Start(broker.Config{Listen: "127.0.0.1:0"})
	if err != nil {
		panic(err)
	}
	defer embedded.Close()
	bus := kafka.New(kafka.Config{Brokers: []string{embedded.Address()}})
	defer bus.Close()

	models := registry.New(bus)
	fmt.Println(models.SetBudget(ctx, 0.02))
	scoring, err := models.Scorer(ctx, "roads")
	fmt.Println(scoring.Model.Card().Kind, scoring.Budget, scoring.Activation, err)
	// Output:
	// <nil>
	// starter 0.02 1 <nil>
}
