package broker_test

import (
	"net"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

func TestMembersThatHangUpWhileJoiningAreDropped(t *testing.T) {
	t.Parallel()
	const group, hangUps = "g", 8 // kfake misses each with a chance of a half
	ctx, address := t.Context(), kafkatest.Bus(t).Brokers[0]
	client, err := kgo.NewClient(kgo.SeedBrokers(address))
	testenv.Must(t, err)
	defer client.Close()
	joining := func(member string, session time.Duration) *kmsg.JoinGroupRequest {
		return &kmsg.JoinGroupRequest{
			Version: 1, Group: group, MemberID: member, ProtocolType: "test", Protocols: []kmsg.JoinGroupRequestProtocol{{Name: "p"}},
			SessionTimeoutMillis: int32(session.Milliseconds()), RebalanceTimeoutMillis: int32(kafkatest.Timeout.Milliseconds()),
		}
	}
	members := func() int {
		described, err := (&kmsg.DescribeGroupsRequest{Groups: []string{group}}).RequestWith(ctx, client)
		testenv.Must(t, err)
		return len(described.Groups[0].Members)
	}
	leader := ""
	lead := func() {
		joined, err := joining(leader, 2*kafkatest.Timeout).RequestWith(ctx, client)
		testenv.Must(t, err)
		leader = joined.MemberID
		if kafkago.Error(joined.ErrorCode) == kafkago.MemberIDRequired {
			joined, err = joining(leader, 2*kafkatest.Timeout).RequestWith(ctx, client)
			testenv.Must(t, err)
		}
		sync := &kmsg.SyncGroupRequest{Group: group, Generation: joined.Generation, MemberID: leader}
		for _, member := range joined.Members {
			sync.GroupAssignment = append(sync.GroupAssignment, kmsg.SyncGroupRequestGroupAssignment{MemberID: member.MemberID})
		}
		_, err = sync.RequestWith(ctx, client)
		testenv.Must(t, err)
	}

	lead()
	for i := range hangUps {
		conn, err := net.Dial("tcp", address)
		testenv.Must(t, err)
		_, err = conn.Write(kmsg.NewRequestFormatter().AppendRequest(nil, joining("", 6*time.Second), 1))
		testenv.Must(t, err)
		kafkatest.Eventually(t, "a member joins", func() bool { return members() == i+2 })
		testenv.Must(t, conn.Close())
	}
	lead()
	kafkatest.Eventually(t, "only the leader is left", func() bool { return members() == 1 })
}
