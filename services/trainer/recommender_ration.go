package trainer

import (
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

const (
	// A recommender holds its whole history, and nothing stored is deleted. So each must serve one round of the schedule,
	// of an hour at most, for each bytesPerRound of its size. That comes to 700 MB a year.
	bytesPerRound = 80_000
	longestRound  = time.Hour
	// leastGrowth is the share by which a new file must be larger to be stored sooner.
	leastGrowth = 0.05
)

// recommenderRation says whether a market may have another recommender.
type recommenderRation struct {
	last  *registry.Stored
	due   time.Time // from then on the last may be replaced, however little has changed
	early bool      // until then, only growth is a reason
}

func (c *Config) ration(request *wire.Retraining, last *registry.Stored, arrived arrivals, now time.Time) recommenderRation {
	rounds := float64(last.Bytes) / bytesPerRound
	due := last.At.Add(time.Duration(rounds * float64(min(c.Every, longestRound))))
	urgent := asked(request) || namesLosers(last) || arrived.withdrawn >= last.At.UnixMilli()
	return recommenderRation{last, due, !urgent && now.Before(due)}
}

func (r recommenderRation) training(p *recommenderProgress, arrived arrivals) bool {
	return !r.early || p.grown(arrived)
}

// storing looks at the file, because the counts grow also where awards are sent again, or where the trainer has just started.
func (r recommenderRation) storing(model string, bytes int) bool {
	return !r.early || model == r.last.Model || float64(bytes) >= (1+leastGrowth)*float64(r.last.Bytes)
}
