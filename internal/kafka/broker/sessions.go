package broker

import (
	"context"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"go.uber.org/zap"
)

// heartbeatsTimeout bounds the requests that start one group's sessions.
const heartbeatsTimeout = time.Minute

// startSessions makes sure that every member of a group can time out. kfake starts a member's session only once it has
// answered it, so one that hangs up while joining would keep its partitions for ever, with nobody reading them. A
// heartbeat starts the session too, so one is sent for each member that a group's leader gives partitions to.
func startSessions(cluster *kfake.Cluster, log *zap.Logger) (*kgo.Client, error) {
	client, err := kgo.NewClient(kgo.SeedBrokers(cluster.ListenAddrs()...), kgo.DisableClientMetrics())
	if err != nil {
		return nil, err
	}
	cluster.ControlKey(kmsg.SyncGroup.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		if sync := request.(*kmsg.SyncGroupRequest); len(sync.GroupAssignment) > 1 {
			go func() {
				if err := sendHeartbeats(client, sync); err != nil {
					log.Debug("embedded broker: could not start a group's sessions", zap.String("group", sync.Group), zap.Error(err))
				}
			}()
		}
		return nil, nil, false // kfake answers it, and keeps this function
	})
	return client, nil
}

// sendHeartbeats ignores refusals, which mean that the group has moved on, and so has dropped whoever did not join again.
func sendHeartbeats(client *kgo.Client, sync *kmsg.SyncGroupRequest) error {
	ctx, cancel := context.WithTimeout(context.Background(), heartbeatsTimeout)
	defer cancel()
	for _, member := range sync.GroupAssignment {
		heartbeat := &kmsg.HeartbeatRequest{Group: sync.Group, Generation: sync.Generation, MemberID: member.MemberID}
		if _, err := client.SeedBrokers()[0].RetriableRequest(ctx, heartbeat); err != nil {
			return err
		}
	}
	return nil
}
