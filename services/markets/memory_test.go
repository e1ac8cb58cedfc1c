package markets

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestThousandsOfSmallMarketsTakeLittleMemory(t *testing.T) {
	testenv.Slow(t, "reviews 5,000 markets")
	const mostBytes = 80 << 20 // so that the process stays under 200 MB, with the collector's room
	state, five := openState(t, kafkatest.Bus(t)), turns(1, tender.Active)[:5]
	before := liveBytes()
	for market := range 5000 {
		for _, s := range five {
			s.Market = fmt.Sprint("market ", market)
			if market%20 > 0 {
				s.Status = tender.Clear
			}
			state.add(&s)
		}
	}
	_, err := state.review(t.Context(), 0, nil)
	testenv.Must(t, err)
	if held := liveBytes() - before; held > mostBytes {
		t.Errorf("they take %d MB", held>>20)
	}
	runtime.KeepAlive(state)
}
