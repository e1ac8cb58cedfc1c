package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/sr"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/broker"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

const localBroker = "127.0.0.1:9092"

// patience is how long a command that a person waits for goes on retrying.
const patience = 10 * time.Second

// connecting holds the options of every command that talks to Kafka.
type connecting struct {
	Brokers        []string     `group:"Kafka" placeholder:"HOST:PORT" help:"Kafka's brokers (default: the embedded one, at ${local})."`
	Prefix         string       `group:"Kafka" default:"bidscreen." help:"What topic and group names start with."`
	Partitions     int          `group:"Kafka" default:"${partitions}" help:"The partitions of a new topic, and so the most workers of a service."`
	Replicas       int          `group:"Kafka" placeholder:"N" help:"The replicas of a new topic (default: 3, or as many as the cluster has brokers)."`
	Output         wire.Framing `group:"Kafka" enum:"avro,json,confluent" default:"avro" help:"How scores, flags and the other outputs are written: ${enum}."`
	SchemaRegistry string       `group:"Kafka" placeholder:"URL" help:"A Confluent schema registry. For its password, put user:password in BIDSCREEN_SCHEMA_REGISTRY_AUTH."`
	WriterSchema   []string     `group:"Kafka" placeholder:"FILE" help:"Another Avro schema that producers write single objects with."`
	Credentials    credentials  `embed:"" prefix:"kafka-" group:"Kafka security"`
	Logging        logging      `embed:""`
}

// config retries for ever, and has no brokers unless some were named.
func (c *connecting) config(t *terminal) (kafka.Config, error) {
	codec, err := c.codec()
	if err != nil {
		return kafka.Config{}, err
	}
	if c.Partitions < 1 || c.Replicas < 0 {
		return kafka.Config{}, errors.New("--partitions and --replicas must be at least 1")
	}
	config := kafka.Config{Brokers: c.Brokers, Codec: codec, Partitions: c.Partitions, Replicas: c.Replicas, Log: c.Logging.logger(t)}
	err = c.Credentials.addTo(&config)
	return config, err
}

// with calls use with a bus for a command that a person waits for.
func (c *connecting) with(t *terminal, use func(*kafka.Bus) error) error {
	config, err := c.config(t)
	if err != nil {
		return err
	}
	config.Patience = patience
	if len(config.Brokers) == 0 {
		config.Brokers = []string{localBroker}
	}
	bus := kafka.New(config)
	defer bus.Close()
	return withKafkaAdvice(use(bus))
}

// withKafkaAdvice adds the way out to the faults of a store. A probe shows some of them, so they are advised on here.
func withKafkaAdvice(err error) error {
	const copyOut = "copy the record into new topics: run `bidscreen export --out PATH`, then `bidscreen import PATH` with another --prefix or other --brokers, and start the services there"
	if refusal, ok := errors.AsType[*kafka.LayoutError](err); ok && refusal.Setting {
		return fmt.Errorf("%w. Set cleanup.policy to delete and restart. If records were removed already, %s", err, copyOut)
	} else if ok {
		return fmt.Errorf("%w. To mend this, %s", err, copyOut)
	}
	if few, ok := errors.AsType[*kafka.TooFewBrokersError](err); ok {
		return fmt.Errorf("%w; start the others, or ask for fewer with --replicas", few)
	}
	if failure, ok := errors.AsType[*kafka.SchemaRegistryError](err); ok && (failure.Status == http.StatusUnauthorized || failure.Status == http.StatusForbidden) {
		return fmt.Errorf("%w; put the registry's user:password in BIDSCREEN_SCHEMA_REGISTRY_AUTH", err)
	}
	if errors.As(err, new(*broker.DamageError)) {
		return fmt.Errorf("%w. Restore the folder from a backup, or start once with --salvage to go on without those records, and publish them again", err)
	}
	return err
}

func (c *connecting) codec() (codec *wire.Codec, err error) {
	codec = &wire.Codec{Prefix: c.Prefix, Output: c.Output}
	if c.SchemaRegistry != "" {
		options := []sr.ClientOpt{sr.URLs(c.SchemaRegistry)}
		if user, password, ok := strings.Cut(os.Getenv("BIDSCREEN_SCHEMA_REGISTRY_AUTH"), ":"); ok {
			options = append(options, sr.BasicAuth(user, password))
		}
		codec.Registry, err = sr.NewClient(options...)
		if err != nil {
			return nil, fmt.Errorf("--schema-registry: %w", err)
		}
	} else if c.Output == wire.Confluent {
		return nil, errors.New("--output confluent needs --schema-registry")
	}
	for _, path := range c.WriterSchema {
		source, err := os.ReadFile(path)
		if err == nil {
			err = codec.AddWriterSchema(string(source))
		}
		if err != nil {
			return nil, fmt.Errorf("--writer-schema %s: %w", path, err)
		}
	}
	return codec, nil
}

type logging struct {
	LogLevel  zapcore.Level `group:"Logs" default:"info" placeholder:"LEVEL" help:"debug, info, warn or error."`
	LogFormat string        `group:"Logs" enum:"text,json" default:"text" help:"text or json."`
}

func (l *logging) logger(t *terminal) *zap.Logger {
	config := zap.NewProductionEncoderConfig()
	config.EncodeTime = zapcore.ISO8601TimeEncoder
	encoder := zapcore.NewConsoleEncoder(config)
	if l.LogFormat == "json" {
		encoder = zapcore.NewJSONEncoder(config)
	}
	// Sampling keeps a flood of bad events from flooding the log too. Dead-letters has them all.
	core := zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(t.err)), l.LogLevel)
	return zap.New(zapcore.NewSamplerWithOptions(core, time.Second, 50, 1000))
}
