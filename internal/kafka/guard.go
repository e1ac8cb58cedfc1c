package kafka

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

const (
	// checkEvery spaces out the checks of a running process. They also show whether Kafka still answers.
	checkEvery = time.Second
	// newsDelay is how long a broker is given to hear of a topic that was just created through another.
	newsDelay = time.Second
)

// LayoutError means that the topics are not those that the results were built on. A Bus that has returned one writes
// nothing more. Reading needs no check, so a new Bus can still copy the record out.
type LayoutError struct {
	Topic, Fault string
	// Setting is true where changing a setting back may be enough.
	Setting bool
}

func (e *LayoutError) Error() string {
	return fmt.Sprintf("the topics are not those that the results were built on: %s %s", e.Topic, e.Fault)
}

// guard holds what a Bus knows of its topics.
type guard struct {
	adopting *semaphore.Weighted // a lock whose wait ends with the context
	layout   atomic.Pointer[layout]
	refusal  atomic.Pointer[LayoutError]
	// strict is set by Guard. Reading then refuses a partition that has lost records, too.
	strict atomic.Bool
}

func (b *Bus) refusal() error {
	if refusal := b.guard.refusal.Load(); refusal != nil {
		return refusal
	}
	return nil
}

// refuse returns the first fault that was found.
func (b *Bus) refuse(topic, format string, args ...any) error {
	b.guard.refusal.CompareAndSwap(nil, &LayoutError{Topic: b.named(topic), Fault: fmt.Sprintf(format, args...)})
	return b.refusal()
}

// Guard runs work, and checks the topics meanwhile. If they are refused, it ends work and returns a LayoutError.
func (b *Bus) Guard(ctx context.Context, work func(context.Context) error) error {
	b.guard.strict.Store(true)
	both, ctx := errgroup.WithContext(ctx)
	watching, stop := context.WithCancel(ctx)
	both.Go(func() error {
		defer stop()
		return work(ctx)
	})
	both.Go(func() error {
		for sleep(watching, checkEvery) == nil {
			if err := b.check(watching, b.recorded()); err != nil {
				return UnlessStopped(watching, err)
			}
		}
		return nil
	})
	err := both.Wait()
	if refusal := b.refusal(); refusal != nil {
		return refusal
	}
	return err
}

// check compares topics with their records.
func (b *Bus) check(ctx context.Context, known layout) error {
	if err := b.refusal(); err != nil || len(known) == 0 {
		return err
	}
	names := slices.Sorted(maps.Keys(known))
	states, err := b.inspectSurely(ctx, names)
	if err != nil {
		return err
	}
	for _, name := range names {
		was, is := known[name], states[name]
		switch {
		case is.forbidden:
		case is.partitions == 0:
			return b.refuse(name, "was deleted")
		case was.ID != "" && is.id != "" && was.ID != is.id:
			return b.refuse(name, "was deleted and made anew")
		case was.Partitions != is.partitions:
			return b.refuse(name, "had %d partitions and now has %d, so keys have moved away from their history", was.Partitions, is.partitions)
		}
	}
	return b.checkPolicies(ctx, names)
}

// inspectSurely looks twice before it says that a topic is missing.
func (b *Bus) inspectSurely(ctx context.Context, names []string) (map[string]topicState, error) {
	states, err := b.inspect(ctx, names...)
	if err != nil || !slices.ContainsFunc(names, func(name string) bool { return states[name] == topicState{} }) {
		return states, err
	}
	if err := sleep(ctx, newsDelay); err != nil {
		return nil, err
	}
	return b.inspect(ctx, names...)
}

// checkPolicies passes over a policy that cannot be read. Prepare warns of that, and checkPage notices what is removed.
func (b *Bus) checkPolicies(ctx context.Context, names []string) error {
	topics := make([]string, len(names))
	for i, name := range names {
		topics[i] = b.named(name)
	}
	settings, _ := b.settingsOf(ctx, kafkago.ResourceTypeTopic, topics, "cleanup.policy")
	for _, topic := range topics {
		if policy := settings[topic]["cleanup.policy"]; strings.Contains(policy, "compact") {
			fault := "has cleanup.policy=" + policy + ", which keeps a key's last record, and not its history or its highest version"
			b.guard.refusal.CompareAndSwap(nil, &LayoutError{Topic: topic, Fault: fault, Setting: true})
			break
		}
	}
	return b.refusal()
}

// checkPage refuses a partition that was compacted or cut short, whatever its settings now are.
func (b *Bus) checkPage(topic wire.Spec, partition int, p page) error {
	switch {
	case !b.guard.strict.Load() || topic == ProgressTopic:
		return nil
	case p.removed != nil:
		return b.refuse(topic.Name, "has lost offset %d from the middle of partition %d, as by compaction", *p.removed, partition)
	case errors.Is(p.gap, errPastTheEnd):
		return b.refuse(topic.Name, "was cut short or made anew: partition %d ends before what was already read from it", partition)
	}
	return nil
}
