package trainer

import (
	"strconv"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// With its register, the recommender of the first 57,399 of Spain's 71,748 awards takes 6,187,479 bytes.
const spanishAwards, bytesPerAward = 71_748, 108

// yearOfAwards asks for a recommender after each hour's award. It returns the bytes stored, and the most hours that an
// award waited to be in one.
func yearOfAwards(before int, restartsDaily bool) (stored, longestWait int) {
	config, request := Config{Every: time.Hour}, &wire.Retraining{Cause: scheduleCause}
	start := time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)
	var progress recommenderProgress
	var last registry.Stored
	for hour := range 365 * 24 {
		now, arrived := start.Add(time.Duration(hour)*time.Hour), arrivals{awards: before + hour + 1}
		if restartsDaily && hour%24 == 0 {
			progress = recommenderProgress{}
		}
		if hour > 0 {
			longestWait = max(longestWait, int(now.Sub(last.At).Hours()))
		}
		allowed := config.ration(request, &last, arrived, now)
		if !allowed.training(&progress, arrived) {
			continue
		}
		progress.trainedOn = arrived
		if model, bytes := strconv.Itoa(hour), arrived.awards*bytesPerAward; allowed.storing(model, bytes) {
			last = registry.Stored{Model: model, Bytes: bytes, At: now}
			stored += bytes
		}
	}
	return stored, longestWait
}

func TestAYearOfHourlyAwardsStoresAtMostAGigabyteOfRecommenders(t *testing.T) {
	for _, before := range []int{0, spanishAwards, 10 * spanishAwards} {
		for _, restartsDaily := range []bool{false, true} {
			stored, longestWait := yearOfAwards(before, restartsDaily)
			t.Logf("after %d awards, restarting daily %t: %d MB stored, and a wait of up to %d hours", before, restartsDaily, stored/1e6, longestWait)
			if stored > 1e9 {
				t.Errorf("after %d awards, the year stores %d bytes", before, stored)
			}
			if before <= spanishAwards && longestWait > 5*24 {
				t.Errorf("after %d awards, one waits %d hours", before, longestWait)
			}
		}
	}
}
