package registry_test

import (
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/recommend"
)

func TestARollbackNeedsSomethingToGoBackTo(t *testing.T) {
	t.Parallel()
	r := registry.New(kafkatest.Bus(t))
	for _, step := range []struct{ kind, market, promote, after string }{
		{registry.Screen, "roads", "forest", score.Starter().ID()},
		{recommend.Kind, "roads", "first", ""},
		{recommend.Kind, "roads", "second", "first"},
		{recommend.Kind, registry.AllMarkets, "general", ""},
		{recommend.Kind, "schools", "own", "general"},
	} {
		_, err := r.Promote(t.Context(), step.market, registry.File{Kind: step.kind, Name: step.promote, Bytes: []byte(step.promote)}, "")
		testenv.Must(t, err)
		if after, err := r.AfterRollback(step.kind, step.market); after != step.after || (err != nil) != (step.after == "") {
			t.Errorf("after %s a rollback leads to %q: %v", step.promote, after, err)
		}
	}
}
