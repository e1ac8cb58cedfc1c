// Package broker runs a Kafka broker inside the process, so that bidscreen works with nothing installed.
//
// It serves one machine. It has no authentication and does not bound the size of a request, so it listens
// on loopback only. Use Apache Kafka for anything that must outlive a disk.
package broker

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"go.uber.org/zap"
)

// Config says where a broker listens and stores.
type Config struct {
	// Listen is a loopback host and port. Port 0 picks a free one.
	Listen string
	// Listener, if set, is listening there already.
	Listener net.Listener
	// Dir is the data folder, where every write is synced before it is acknowledged. Empty keeps the
	// topics in memory.
	Dir string
	Log *zap.Logger
	// Derived, if set, tells the topics whose lost records can be made again, and how.
	Derived func(topic string) (Derivation, bool)
	// Salvage gives up the damaged records of other topics too, where Start would fail with a DamageError.
	Salvage bool
}

// Broker is a running embedded broker.
type Broker struct {
	cluster *kfake.Cluster
	client  *kgo.Client // its own, for startSessions
	lock    *flock.Flock
}

// Start checks and opens the data folder, and listens.
func Start(c Config) (*Broker, error) {
	address, err := net.ResolveTCPAddr("tcp", c.Listen)
	if err != nil {
		return nil, fmt.Errorf("the embedded broker cannot listen on %q: %w", c.Listen, err)
	}
	if !address.IP.IsLoopback() {
		return nil, fmt.Errorf("the embedded broker has no authentication, so it listens only on loopback, not on %q; use Apache Kafka to serve other machines", c.Listen)
	}
	options := []kfake.Opt{
		kfake.NumBrokers(1),
		kfake.ListenFn(func(string, string) (net.Listener, error) {
			if c.Listener != nil {
				return c.Listener, nil
			}
			return net.Listen("tcp", address.String())
		}),
		// Once any topic sets a retention, kfake applies the broker's to all others.
		kfake.BrokerConfigs(map[string]string{"log.retention.ms": "-1", "offsets.retention.minutes": "52560000"}),
	}
	c.Log = cmp.Or(c.Log, zap.NewNop())
	options = append(options, kfake.WithLogger(logger{c.Log.Sugar()}))
	b := &Broker{}
	if c.Dir != "" {
		b.lock, err = lockFolder(c.Dir)
		if err != nil {
			return nil, err
		}
		if err := checkFolder(c); err != nil {
			return nil, errors.Join(fmt.Errorf("data folder %s: %w", c.Dir, err), b.unlock())
		}
		options = append(options, kfake.DataDir(filepath.Join(c.Dir, storeFolder)), kfake.SyncWrites())
	}
	b.cluster, err = kfake.NewCluster(options...)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("starting the embedded broker: %w", err), b.unlock())
	}
	b.client, err = startSessions(b.cluster, c.Log)
	if err != nil {
		b.cluster.Close()
		return nil, errors.Join(err, b.unlock())
	}
	return b, nil
}

// lockFolder makes the folder private, as flags are confidential, and keeps a second broker out of it.
func lockFolder(dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(filepath.Join(dir, storeFolder), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = errors.New("another bidscreen is using it")
	}
	if err != nil {
		return nil, fmt.Errorf("data folder %s: %w", dir, err)
	}
	return lock, nil
}

// Address is the host and port that clients connect to.
func (b *Broker) Address() string { return b.cluster.ListenAddrs()[0] }

// Close stops the broker and frees its folder.
func (b *Broker) Close() error {
	b.client.Close()
	b.cluster.Close()
	return b.unlock()
}

func (b *Broker) unlock() error {
	if b.lock == nil {
		return nil
	}
	return b.lock.Unlock()
}

// logger passes on the broker's warnings and errors, such as a full disk.
type logger struct{ log *zap.SugaredLogger }

func (l logger) Logf(level kfake.LogLevel, format string, args ...any) {
	if level <= kfake.LogLevelWarn {
		l.log.Warnf("embedded broker: "+format, args...)
	}
}
