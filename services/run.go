package services

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/broker"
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

// Names lists the services.
func Names() []string {
	return []string{gateway.Name, console.Name, featurizer.Name, scorer.Name, markets.Name, recommender.Name, trainer.Name}
}

// Config says what a process runs.
type Config struct {
	// Only holds some of Names. Empty is all.
	Only []string
	// Kafka needs a Log. With no brokers, the embedded one is started at BrokerAddress.
	Kafka         kafka.Config
	BrokerAddress string
	// DataDir holds the embedded broker's topics and, unless Index is set, the console's index. Empty keeps nothing.
	DataDir, Index string
	// HTTP is used with no site only if it has an address, so that workers on one machine do not compete for the
	// default port.
	HTTP    serve.Config
	Trainer trainer.Config
	// Salvage lets the embedded broker give up damaged records that nothing can rebuild.
	Salvage bool
	// Advise, if set, adds the way out to the error of topics that are refused.
	Advise func(error) error
	// Beside, if set, runs with the services. It is told where the sites are served.
	Beside func(ctx context.Context, bus *kafka.Bus, url string) error
}

type process struct {
	Config
	names    []string
	bus      *kafka.Bus
	router   *serve.Router // nil where the process does not listen
	url      string
	embedded bool
}

// Run serves until ctx ends or a service fails. Topics that are refused end the services, but not always the process.
func Run(ctx context.Context, c Config) (err error) {
	p := &process{Config: c}
	p.names = slices.DeleteFunc(Names(), func(name string) bool { return len(c.Only) > 0 && !slices.Contains(c.Only, name) })
	hasSites := slices.Contains(p.names, gateway.Name) || slices.Contains(p.names, console.Name)
	if hasSites || c.HTTP.Address != "" {
		c.HTTP.Log = c.Kafka.Log
		p.router, err = serve.NewRouter(c.HTTP, hasSites)
		if err != nil {
			return err
		}
		defer p.router.Close()
		p.url = p.router.URL()
	}
	if len(c.Kafka.Brokers) == 0 {
		embedded, err := broker.Start(broker.Config{Listen: c.BrokerAddress, Dir: c.DataDir, Log: c.Kafka.Log, Derived: p.derivation, Salvage: c.Salvage})
		if err != nil {
			return err
		}
		defer embedded.Close()
		p.embedded = true
		c.Kafka.Brokers = []string{embedded.Address()}
	}
	p.bus = kafka.New(c.Kafka)
	defer p.bus.Close()
	started := p.bus.Monitor.Await("the topics and services are being prepared")
	if p.router == nil {
		return p.guardedWork(ctx, started)
	}
	return p.router.During(ctx, p.bus.Monitor, func(ctx context.Context) error { return p.guardedWork(ctx, started) })
}

// guardedWork works until the topics are refused. The process then stays if it has a use: its probe says why it is not
// ready, and its broker serves the export.
func (p *process) guardedWork(ctx context.Context, started func()) error {
	err := p.bus.Guard(ctx, func(ctx context.Context) error { return p.work(ctx, started) })
	if !errors.As(err, new(*kafka.LayoutError)) || p.router == nil && !p.embedded {
		return err
	}
	if p.Advise != nil {
		err = p.Advise(err)
	}
	p.bus.Monitor.Halt(err.Error())
	if p.router != nil {
		p.router.Unmount()
	}
	p.bus.Log.Error(err.Error(), p.addresses()...)
	<-ctx.Done()
	return nil
}

func (p *process) addresses() []zap.Field {
	facts := []zap.Field{zap.String("brokers", strings.Join(p.bus.Brokers, ","))}
	if p.router != nil {
		facts = append(facts, zap.String("http", p.router.Address()))
	}
	return facts
}

func (p *process) work(ctx context.Context, started func()) error {
	loops, err := p.prepare(ctx)
	if err != nil {
		return kafka.UnlessStopped(ctx, err)
	}
	running, ctx := errgroup.WithContext(ctx)
	for _, loop := range loops {
		running.Go(func() error { return loop(ctx) })
	}
	if p.Beside != nil {
		running.Go(func() error { return p.Beside(ctx, p.bus, p.url) })
	}
	started()
	p.bus.Log.With(zap.Strings("services", p.names)).Info("running", p.addresses()...)
	<-ctx.Done() // a site goes on serving when nothing runs beside it
	return running.Wait()
}

// prepare creates the topics and mounts the sites. It returns what each service must run until its context ends.
func (p *process) prepare(ctx context.Context) (loops []func(context.Context) error, err error) {
	var topics []wire.Spec
	for _, topic := range wire.Topics() {
		topics = append(topics, topic.Layout())
	}
	if err := p.bus.Prepare(ctx, topics...); err != nil {
		return nil, err
	}
	workers := map[string]func(context.Context, *kafka.Bus) error{
		featurizer.Name:  featurizer.Run,
		scorer.Name:      scorer.Run,
		markets.Name:     markets.Run,
		recommender.Name: recommender.Run,
		trainer.Name:     func(ctx context.Context, bus *kafka.Bus) error { return trainer.Run(ctx, bus, p.Trainer) },
	}
	var sites []serve.Site
	for _, name := range p.names {
		switch name {
		case gateway.Name:
			p.bus.Monitor.Expect(name)
			g := gateway.New(p.bus, gateway.Limits{})
			sites = append(sites, serve.Site{Name: name, Pattern: "/v1/", Least: serve.Platform, Handler: g})
			loops = append(loops, g.Run)
		case console.Name:
			c, err := console.Open(ctx, p.bus, p.indexPath())
			if err != nil {
				return nil, err
			}
			p.bus.Log.Info("the console is open", zap.String("url", p.url))
			sites = append(sites, serve.Site{Name: name, Pattern: "/", Least: serve.Platform, Handler: c})
			loops = append(loops, c.Run)
		default:
			p.bus.Monitor.Expect(name)
			loops = append(loops, func(ctx context.Context) error { return workers[name](ctx, p.bus) })
		}
	}
	if p.router != nil {
		p.router.Mount(p.bus.Monitor, sites)
	}
	return loops, nil
}

// indexPath is empty, for a temporary index, where nothing is kept.
func (c *Config) indexPath() string {
	if c.Index == "" && c.DataDir != "" {
		return filepath.Join(c.DataDir, "console", "index.db")
	}
	return c.Index
}
