package registry_test

import (
	"reflect"
	"slices"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func TestANewViewSkipsReplacedBaselinesAndMissesNothing(t *testing.T) {
	bus, ctx := kafkatest.Bus(t), t.Context()
	logged, complaints := observer.New(zap.WarnLevel)
	bus.Log = zap.New(logged)
	kafkatest.SendBytes(t, bus, wire.Models.Spec, "m", "whoever reads this complains")
	old := registry.New(bus)
	for _, name := range []string{"first", "second"} {
		_, err := old.Promote(ctx, "m", file(name), "it is better")
		testenv.Must(t, err)
	}
	testenv.Must(t, old.SetBudget(ctx, 0.02))
	baseline := new(score.BaselineBuilder).Baseline()
	testenv.Must(t, old.SetBaseline(ctx, "quiet", baseline, false))
	data, err := baseline.MarshalBinary()
	testenv.Must(t, err)
	years := slices.Repeat([]wire.ModelEvent{{Market: "m", Baseline: &wire.Baseline{Data: data}}}, 2000)
	kafkatest.Send(t, bus, wire.Models, years...)
	testenv.Must(t, old.SetBaseline(ctx, "m", baseline, false))
	kafkatest.Send(t, bus, wire.Models, years[:600]...) // more than the first search covers
	testenv.Must(t, old.Rollback(ctx, "word", "m", "test"))

	view := func(r *registry.Registry) []any {
		testenv.Must(t, r.Sync(ctx))
		return []any{r.Models(), r.History(), r.Budget(), r.Activation("m"), r.Activation("quiet"), r.Activation("other")}
	}
	complaints.TakeAll()
	if got, want := view(registry.New(bus)), view(old); !reflect.DeepEqual(got, want) || complaints.Len() > 0 {
		t.Errorf("a new view is\n%v\nwant\n%v\nand it logged %v", got, want, complaints.All())
	}
	uses(t, bus, "m", "first")

	kafkatest.Send(t, bus, wire.Models, wire.ModelEvent{Manifest: &wire.Manifest{Kind: "summary", Model: "damaged", SHA256: "00"}})
	if got, want := view(registry.New(bus)), view(old); !reflect.DeepEqual(got, want) {
		t.Errorf("after a damaged summary a new view is\n%v\nwant\n%v", got, want)
	}
}
