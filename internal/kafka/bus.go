package kafka

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/sasl"
	"github.com/twmb/franz-go/pkg/kgo"
	"go.uber.org/zap"
	"golang.org/x/sync/semaphore"

	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// DefaultPartitions is how many partitions a new topic gets, and so how many workers can share it.
const DefaultPartitions = 4

const (
	clientID       = "bidscreen"
	dialTimeout    = 5 * time.Second
	requestTimeout = 20 * time.Second
	// A request that fails for less than quietFailure, as while a leader is elected, is not worth a warning.
	quietFailure = 3 * time.Second
	warnEvery    = 15 * time.Second
)

// Config says how to reach Kafka.
type Config struct {
	Brokers []string
	// Codec also holds the prefix of topic and group names.
	Codec *wire.Codec
	TLS   *tls.Config
	SASL  sasl.Mechanism
	// Partitions and Replicas shape the topics that are created. Replicas defaults to 3, or to the number
	// of brokers where the cluster has fewer, up or down.
	Partitions, Replicas int
	// Patience is how long a failing request is retried. Zero is forever, which suits a service.
	Patience time.Duration
	Log      *zap.Logger
	Monitor  *serve.Monitor
	// BeforeLoad, if set, is told the kind and size of each model file that is about to be loaded.
	BeforeLoad func(kind string, bytes int)
}

// Bus is a connection to the topics of one deployment. It is safe for concurrent use.
type Bus struct {
	Config
	transport *kafkago.Transport
	client    *kafkago.Client
	inspector func() (*kgo.Client, error)
	guard     guard
	inboxes   sync.Map // of this process's workers, by destination
}

// New returns a Bus. It connects when first used.
func New(c Config) *Bus {
	c.Partitions = cmp.Or(c.Partitions, DefaultPartitions)
	c.Codec = cmp.Or(c.Codec, &wire.Codec{})
	c.Log = cmp.Or(c.Log, zap.NewNop())
	if c.Monitor == nil {
		c.Monitor = serve.NewMonitor()
	}
	transport := &kafkago.Transport{ClientID: clientID, TLS: c.TLS, SASL: c.SASL, DialTimeout: dialTimeout, MetadataTTL: 3 * time.Second}
	return &Bus{
		Config: c, transport: transport,
		client:    &kafkago.Client{Addr: kafkago.TCP(c.Brokers...), Transport: transport, Timeout: requestTimeout},
		inspector: sync.OnceValues(func() (*kgo.Client, error) { return newInspector(c) }),
		guard:     guard{adopting: semaphore.NewWeighted(1)},
	}
}

// Close releases the connections.
func (b *Bus) Close() {
	b.transport.CloseIdleConnections()
	if inspector, err := b.inspector(); err == nil {
		inspector.Close()
	}
}

func (b *Bus) named(name string) string { return b.Codec.Prefix + name }

func (b *Bus) unnamed(name string) string { return strings.TrimPrefix(name, b.Codec.Prefix) }

// UnreachableError means that a request still failed when Patience ran out.
type UnreachableError struct {
	Brokers []string
	Doing   string
	Err     error
}

func (e *UnreachableError) Error() string {
	return fmt.Sprintf("gave up %s at %s: %v", e.Doing, strings.Join(e.Brokers, ","), e.Err)
}

func (e *UnreachableError) Unwrap() error { return e.Err }

// retry repeats a request to Kafka until it succeeds, fails for good, or Patience runs out.
func (b *Bus) retry(ctx context.Context, doing string, request func() error) error {
	return b.retryAt(ctx, "Kafka", doing, request)
}

func (b *Bus) retryAt(ctx context.Context, server, doing string, request func() error) error {
	var since, logged time.Time
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		err := request()
		switch {
		case err == nil || wire.IsMalformed(err):
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case permanent(err):
			return fmt.Errorf("%s: %w", doing, err)
		case since.IsZero():
			since = time.Now()
		case b.Patience > 0 && time.Since(since) > b.Patience:
			return &UnreachableError{b.Brokers, doing, err}
		}
		b.Monitor.Retried()
		if time.Since(since) > quietFailure && time.Since(logged) > warnEvery {
			if logged.IsZero() {
				defer b.Monitor.Await("a request to " + server + " keeps failing")()
			}
			b.Log.Warn("still failing; retrying", zap.String("doing", doing), zap.Error(err))
			logged = time.Now()
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// permanent reports the failures that only an operator can mend.
func permanent(err error) bool {
	if errors.As(err, new(*LayoutError)) || refusedByRegistry(err) {
		return true
	}
	code, fromBroker := errors.AsType[kafkago.Error](err)
	if !fromBroker {
		return errors.As(err, new(*tls.CertificateVerificationError)) || errors.As(err, new(tls.RecordHeaderError))
	}
	switch code {
	case kafkago.SASLAuthenticationFailed, kafkago.UnsupportedSASLMechanism, kafkago.IllegalSASLState,
		kafkago.TopicAuthorizationFailed, kafkago.GroupAuthorizationFailed, kafkago.ClusterAuthorizationFailed,
		kafkago.MessageSizeTooLarge, kafkago.RecordListTooLarge, kafkago.InvalidTopic, kafkago.InvalidRecord,
		kafkago.InvalidPartitionNumber, kafkago.InvalidConfiguration, kafkago.PolicyViolation, kafkago.InvalidSessionTimeout:
		return true
	}
	return false
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
