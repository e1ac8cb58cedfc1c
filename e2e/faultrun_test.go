package e2e

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cespare/xxhash/v2"
	gocmp "github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

var (
	faultRounds  = flag.Int("rounds", 2, "how often the fault tests bring about each fault")
	faultTenders = flag.Int("tenders", 3000, "the size of the market that the fault tests publish")
)

// faultRun is a run of the services over a simulated load, with a fault in each round.
type faultRun struct {
	*site
	random   *rand.Rand
	services map[string]*process
	// addresses are where the sites listen, also after a restart.
	addresses     map[string]string
	send          func(context.Context, []tender.Opening) error
	round, rounds int
	// mend undoes a fault that lasts, once the services have done a round's work in spite of it.
	mend func()
}

// The stages from openings to flags, as a process each and as one that hands its events over in memory.
var (
	apart = []string{"featurizer", "scorer", "markets"}
	fused = []string{"featurizer scorer markets"}
)

var workers = slices.Concat(apart, []string{"recommender", "trainer"})

// stagesIn gives the processes of the stages in a round. So every fault meets them both apart and fused.
func stagesIn(round int) []string {
	if round%2 == 0 {
		return apart
	}
	return fused
}

// load is a market in which some tenders are later revised or cancelled. Revisions are numbered, so that
// only a version's arrival depends on how often a retry wrote an event.
type load struct {
	openings []tender.Opening
	notices  []tender.Notice
	awards   []tender.Award
}

var theLoad = sync.OnceValue(func() (l load) {
	tenders := *faultTenders
	market, err := simulate.New(simulate.Config{Market: "m", Seed: 8, Tenders: tenders, Cartels: tenders / 1000})
	if err != nil {
		panic(err)
	}
	var later []tender.Opening
	for t := range market.Tenders() {
		o := t.Opening
		o.Revision = new(int64(1))
		l.openings = append(l.openings, o)
		o.Revision = new(int64(2))
		switch len(l.openings) % 20 {
		case 0:
			o.Standing = tender.Cancelled
			later = append(later, o)
		case 1:
			o.Bids = o.Bids[1:]
			later = append(later, o)
		case 2:
			l.notices = append(l.notices, t.Notice)
		}
		if len(l.awards) < 500 {
			l.awards = append(l.awards, t.Award)
		}
	}
	l.openings = append(l.openings, later...)
	return l
})

// begin starts each service as a process of its own, with a recommender that is trained first and then stays.
func (s *site) begin() *faultRun {
	o := &faultRun{
		site: s, random: rand.New(rand.NewPCG(8, 8)), services: map[string]*process{}, addresses: map[string]string{},
		rounds: *faultRounds, mend: func() {},
	}
	for _, name := range workers {
		o.start(name)
	}
	l := theLoad()
	bus := s.bus()
	o.send = func(ctx context.Context, openings []tender.Opening) error {
		return bus.Send(ctx, wire.Openings, openings...)
	}
	kafkatest.Send(s.t, bus, wire.Awards, l.awards...)
	s.do("retrain")
	return o
}

// start takes the names of a process's services, with spaces between.
func (o *faultRun) start(services string) {
	o.services[services] = o.run(append(strings.Fields(services), "--retrain-every", "0", "--http", cmp.Or(o.addresses[services], "127.0.0.1:0"))...)
}

// arrange starts those of some processes of the stages that do not run, and after a pause stops the others.
func (o *faultRun) arrange(stages []string, pause func()) {
	for _, name := range stages {
		if o.services[name] == nil {
			o.start(name)
		}
	}
	for _, name := range slices.Concat(apart, fused) {
		if o.services[name] != nil && !slices.Contains(stages, name) {
			pause()
			o.services[name].stop(o.t)
			delete(o.services, name)
		}
	}
}

// publishWith sends the load in rounds, and calls fault in each while that round is under way.
func (o *faultRun) publishWith(fault func(pause func())) outputs {
	l, bus := theLoad(), o.bus()
	for round := range o.rounds {
		start := time.Now()
		o.round = round
		o.arrange(stagesIn(round), func() {})
		openings, notices := share(l.openings, round, o.rounds), share(l.notices, round, o.rounds)
		var publishing errgroup.Group
		publishing.Go(func() error { return o.send(o.t.Context(), openings) })
		publishing.Go(func() error { return bus.Send(o.t.Context(), wire.Notices, notices...) })
		fault(func() { time.Sleep(time.Duration(o.random.IntN(len(openings))) * 40 * time.Microsecond) })
		testenv.Must(o.t, publishing.Wait())
		o.drain() // so that the next fault finds the services at work, not waiting to rejoin
		o.mend()
		o.t.Logf("round %d of %d took %s", round+1, o.rounds, time.Since(start).Round(100*time.Millisecond))
	}
	testenv.Must(o.t, bus.Await(o.t.Context(), "recommender", wire.Notices.Spec, nil))
	return o.outputs()
}

func share[T any](all []T, round, rounds int) []T {
	return all[round*len(all)/rounds : (round+1)*len(all)/rounds]
}

// outputs holds, as JSON, what a consumer that keeps the highest version of each key is left with.
type outputs map[string]string

func (o *faultRun) outputs() outputs {
	got := outputs{}
	// Every revision must have been scored, before the trainer is asked to make up for anything.
	testenv.Must(o.t, o.bus().Replay(o.t.Context(), wire.Scores, func(e *kafka.Event[tender.Score]) error {
		e.Value.Version.Activation, e.Value.Version.Arrival = 0, 0
		got["revision "+e.Value.Key.String()+" "+e.Value.Version.String()] = string(wire.Openings.AppendJSON(nil, &e.Value.Opening))
		return nil
	}))
	// A notice has no revision, so one that the publisher sent again is answered at its later offset.
	collect(o, got, wire.Recommendations, func(r *tender.Recommendation) (key, version string) {
		version = r.Version.String()
		r.Version = tender.Version{Activation: r.Version.Activation}
		return r.Key.String(), version
	})
	// Which baselines there were depends on timing, and with them the activations and the drift of scores.
	o.do("retrain", "--rescore")
	collect(o, got, wire.Scores, func(s *tender.Score) (key, version string) {
		version = s.Version.String()
		s.Version.Activation, s.Version.Arrival = 0, 0
		return s.Key.String(), version
	})
	// How many passes came before the last depends on timing, and so do these versions and what was withdrawn.
	collect(o, got, wire.Flags, func(f *tender.Flag) (key, version string) {
		version = f.Version.String()
		f.Version = tender.Edition{}
		return f.ID(), version
	})
	collect(o, got, wire.Profiles, func(p *tender.Profile) (key, version string) {
		version = p.Version.String()
		p.Version = tender.Edition{}
		return p.ID(), version
	})
	maps.DeleteFunc(got, func(_, event string) bool { return strings.Contains(event, `"status":"withdrawn"`) })
	if letters := kafkatest.All(o.t, o.bus(), wire.DeadLetters); len(letters) > 0 {
		o.t.Errorf("a fault was dead-lettered: %s", letters[0].Reason)
	}
	return got
}

// collect also checks that records with one key and version are duplicates.
func collect[T any](o *faultRun, into outputs, topic *wire.Topic[T], identify func(*T) (key, version string)) {
	versions, seen := map[string]string{}, map[[2]string]uint64{}
	testenv.Must(o.t, o.bus().Replay(o.t.Context(), topic, func(e *kafka.Event[T]) error {
		key, version := identify(&e.Value)
		event := topic.AppendJSON(nil, &e.Value)
		if first, again := seen[[2]string{key, version}]; again && first != xxhash.Sum64(event) {
			return fmt.Errorf("%s holds two different events for %s at version %s; one is %s", topic.Name, key, version, event)
		}
		seen[[2]string{key, version}] = xxhash.Sum64(event)
		if version >= versions[key] {
			versions[key] = version
			into[topic.Name+" "+key] = string(event)
		}
		return nil
	}))
	if len(versions) == 0 {
		o.t.Fatalf("%s is empty", topic.Name)
	}
}

func (want outputs) check(t *testing.T, got outputs) {
	t.Helper()
	for _, side := range []outputs{want, got} {
		for key := range side {
			if got[key] != want[key] {
				t.Fatalf("%s differs (-undisturbed +got):\n%s", key, gocmp.Diff(strings.Split(want[key], ","), strings.Split(got[key], ",")))
			}
		}
	}
}

// hostBroker gives a site the embedded broker in a process of its own, unless it has a broker. That process
// must run some service, and the gateway only writes.
func (s *site) hostBroker() (restart func(kill bool)) {
	if s.brokers != "" {
		return nil
	}
	address := local(freePort())
	host := s.run("gateway", "--kafka-listen", address)
	return func(kill bool) {
		if !kill {
			host.stop(s.t)
		}
		host.kill()
		s.brokers = ""
		host = s.run("gateway", "--kafka-listen", address)
	}
}
