package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/services"
	"github.com/bidscreen/bidscreen/services/featurizer"
	"github.com/bidscreen/bidscreen/services/trainer"
)

type runCommand struct {
	Services     []string      `arg:"" optional:"" name:"service" help:"Any of ${services} (default: all)."`
	KafkaListen  string        `group:"Embedded broker, used without --brokers" default:"${local}" placeholder:"HOST:PORT" help:"Where it listens; loopback only (default: ${local})."`
	DataDir      string        `group:"Embedded broker, used without --brokers" default:"bidscreen-data" placeholder:"DIR" help:"Where it stores the topics (default: bidscreen-data)."`
	Salvage      bool          `group:"Embedded broker, used without --brokers" env:"-" help:"Set damaged files aside and go on without their unreadable records, even those that nothing can rebuild."`
	RetrainEvery time.Duration `group:"Trainer" default:"1h" help:"The schedule for markets that changed. 0 trains only on request."`
	Budget       float64       `group:"Trainer" placeholder:"SHARE" help:"Change the share of competitive tenders that may be flagged (at first ${budget})."`
	Growing      growing       `embed:"" group:"Trainer"`
	Index        string        `group:"Console" placeholder:"FILE" help:"Where it keeps its index, which can be deleted (default: console/index.db in the data folder)."`
	Serving      serving       `embed:""`
	Kafka        connecting    `embed:""`
}

func (*runCommand) Help() string {
	return `It runs until interrupted. Start a service several times to share its partitions out.

Examples:

  bidscreen run
  bidscreen run featurizer scorer --brokers kafka-1:9092,kafka-2:9092`
}

func serviceNames() string { return strings.Join(services.Names(), ", ") }

// Validate checks the settings before anything starts.
func (c *runCommand) Validate() error {
	for _, name := range c.Services {
		if !slices.Contains(services.Names(), name) {
			return fmt.Errorf("no service is named %q; there are %s", name, serviceNames())
		}
	}
	if c.Budget != 0 {
		return score.CheckBudget(c.Budget)
	}
	return nil
}

func (c *runCommand) Run(ctx context.Context, t *terminal) error {
	config, err := c.Kafka.config(t)
	if err != nil {
		return err
	}
	config.BeforeLoad = collectSoonerIfLarge
	if len(c.Services) == 0 || slices.Contains(c.Services, featurizer.Name) {
		stop := collectLater()
		defer stop()
	}
	return withKafkaAdvice(services.Run(ctx, services.Config{
		Only: c.Services, Kafka: config, BrokerAddress: c.KafkaListen, DataDir: c.DataDir, Index: c.Index, HTTP: c.Serving.config(),
		Trainer: trainer.Config{Every: c.RetrainEvery, Budget: c.Budget, Options: c.Growing.options()},
		Salvage: c.Salvage, Advise: withKafkaAdvice,
	}))
}
