package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/broker"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/console"
	"github.com/bidscreen/bidscreen/services/featurizer"
	"github.com/bidscreen/bidscreen/services/gateway"
	"github.com/bidscreen/bidscreen/services/markets"
	"github.com/bidscreen/bidscreen/services/recommender"
	"github.com/bidscreen/bidscreen/services/scorer"
	"github.com/bidscreen/bidscreen/services/trainer"
)

type runCommand struct {
	Services     []string      `arg:"" optional:"" name:"service" help:"Any of ${services} (default: all)."`
	KafkaListen  string        `group:"Embedded broker, used without --brokers" default:"${local}" placeholder:"HOST:PORT" help:"Where it listens; loopback only (default: ${local})."`
	DataDir      string        `group:"Embedded broker, used without --brokers" default:"bidscreen-data" placeholder:"DIR" help:"Where it stores the topics (default: bidscreen-data)."`
	RetrainEvery time.Duration `group:"Trainer" default:"1h" help:"The schedule for markets that changed. 0 trains only on request."`
	Budget       float64       `group:"Trainer" placeholder:"SHARE" help:"Change the share of competitive tenders that may be flagged (at first ${budget})."`
	Growing      growing       `embed:"" group:"Trainer"`
	Index        string        `group:"Console" placeholder:"FILE" help:"Where it keeps its index, which can be deleted (default: console/index.db in the data folder)."`
	Serving      serving       `embed:""`
	Kafka        connecting    `embed:""`

	// url is where the sites are served, if any are. It is set before a service starts.
	url string
}

func (*runCommand) Help() string {
	return `It runs until interrupted. Start a service several times to share its partitions out.

Examples:

  bidscreen run
  bidscreen run featurizer scorer --brokers kafka-1:9092,kafka-2:9092`
}

type service struct {
	name string
	run  func(context.Context, *kafka.Bus) error
}

func (c *runCommand) all() []service {
	return []service{
		{featurizer.Name, featurizer.Run},
		{scorer.Name, scorer.Run},
		{markets.Name, markets.Run},
		{recommender.Name, recommender.Run},
		{trainer.Name, func(ctx context.Context, bus *kafka.Bus) error {
			return trainer.Run(ctx, bus, trainer.Config{Every: c.RetrainEvery, Budget: c.Budget, Options: c.Growing.options()})
		}},
	}
}

func (c *runCommand) sites() []site {
	return []site{
		{gateway.Name, "/v1/", serve.Platform, func(_ context.Context, bus *kafka.Bus) (http.Handler, func(context.Context) error, error) {
			bus.Monitor.Expect(gateway.Name)
			g := gateway.New(bus, gateway.Limits{})
			return g, g.Run, nil
		}},
		{console.Name, "/", serve.Investigator, c.openConsole},
	}
}

func names(sites []site, services []service) (names []string) {
	for _, s := range sites {
		names = append(names, s.name)
	}
	for _, s := range services {
		names = append(names, s.name)
	}
	return names
}

func serviceNames() string {
	var c runCommand
	return strings.Join(names(c.sites(), c.all()), ", ")
}

func (c *runCommand) leftOut(name string) bool {
	return len(c.Services) > 0 && !slices.Contains(c.Services, name)
}

// Validate checks the settings before anything starts.
func (c *runCommand) Validate() error {
	for _, name := range c.Services {
		if !slices.Contains(names(c.sites(), c.all()), name) {
			return fmt.Errorf("no service is named %q; there are %s", name, serviceNames())
		}
	}
	if c.Budget != 0 {
		return score.CheckBudget(c.Budget)
	}
	return nil
}

func (c *runCommand) Run(ctx context.Context, t *terminal) error { return c.serve(ctx, t) }

// serve runs the chosen services, and any others given, until ctx ends or one of them fails.
func (c *runCommand) serve(ctx context.Context, t *terminal, others ...service) error {
	sites := slices.DeleteFunc(c.sites(), func(s site) bool { return c.leftOut(s.name) })
	chosen := slices.DeleteFunc(c.all(), func(s service) bool { return c.leftOut(s.name) })
	listener, err := c.Serving.listen(len(sites) > 0, c.Kafka.Logging.logger(t))
	if err != nil {
		return err
	}
	if listener != nil {
		defer listener.Close()
		c.url = listener.URL()
	}
	if len(c.Kafka.Brokers) == 0 {
		embedded, err := broker.Start(broker.Config{Listen: c.KafkaListen, Dir: c.DataDir, Log: c.Kafka.Logging.logger(t)})
		if err != nil {
			return err
		}
		defer embedded.Close()
		c.Kafka.Brokers = []string{embedded.Address()}
	}
	bus, err := c.Kafka.connect(t, 0)
	if err != nil {
		return err
	}
	defer bus.Close()
	facts := []zap.Field{zap.Strings("services", names(sites, chosen)), zap.String("brokers", strings.Join(bus.Brokers, ","))}
	started := bus.Monitor.Await("the topics and services are being prepared")
	work := func(ctx context.Context) error {
		var beside []service
		err := prepare(ctx, bus)
		if err == nil && listener != nil {
			facts = append(facts, zap.String("http", listener.Address()))
			beside, err = listener.mount(ctx, bus, sites)
		}
		if err != nil {
			return kafka.UnlessStopped(ctx, err)
		}
		for _, s := range chosen {
			bus.Monitor.Expect(s.name)
		}
		running, ctx := errgroup.WithContext(ctx)
		for _, s := range slices.Concat(chosen, beside, others) {
			running.Go(func() error { return s.run(ctx, bus) })
		}
		started()
		bus.Log.Info("running", facts...)
		<-ctx.Done() // a site goes on serving when nothing runs beside it
		return running.Wait()
	}
	if listener == nil {
		return work(ctx)
	}
	return listener.during(ctx, bus.Monitor, work)
}

func prepare(ctx context.Context, bus *kafka.Bus) error {
	var topics []wire.Spec
	for _, topic := range wire.Topics() {
		topics = append(topics, topic.Layout())
	}
	return bus.Prepare(ctx, topics...)
}
