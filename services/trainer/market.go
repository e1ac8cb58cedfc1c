package trainer

import "time"

const (
	// Work that is due waits for a lull, so that one upload causes it once, but not for ever.
	lull        = time.Second
	longestWait = 30 * time.Second
	// The pause after a look is a multiple of what the look took, so that looks take a bounded share of the time however
	// large the market. It ends once no event has come for longestPause.
	pauseFactor  = 3
	longestPause = 10 * time.Second
)

// marketProgress is the little that the trainer keeps of every market. A new trainer finds all markets changed.
type marketProgress struct {
	name string

	unseen   changes // since the last look
	setting  setting // the latest that is known
	looked   time.Time
	lookTook time.Duration
	// unchecked is true where its features may be those of another release.
	unchecked bool

	untrained   changes // since the last training
	trained     time.Time
	trainedTo   position
	labelled    int // tenders with features and a verdict, at the last training
	relabelled  int // changes to those since, as of the last look
	recommender recommenderProgress

	withdrawalSeen int64 // the latest of its verdicts, in Unix milliseconds
	retired        bool  // a model was, and no training has been requested since
}

func (t *trainer) market(name string) *marketProgress {
	if t.markets[name] == nil {
		t.markets[name] = &marketProgress{name: name, trained: time.Now()}
	}
	return t.markets[name]
}

func (m *marketProgress) lookDue(now time.Time) bool {
	pause := pauseFactor * m.lookTook
	if now.Sub(m.unseen.last) >= longestPause {
		pause = 0
	}
	return m.unseen.ripe(now) && now.Sub(m.looked) >= pause
}

// changes holds the times of the first and the last of some changes. The zero value stands for none.
type changes struct{ first, last time.Time }

func (c *changes) touch(now time.Time) {
	if !c.any() {
		c.first = now
	}
	c.last = now
}

func (c *changes) any() bool { return !c.first.IsZero() }

// ripe reports whether there are changes that have waited long enough to be worked on.
func (c *changes) ripe(now time.Time) bool {
	return c.any() && (now.Sub(c.last) >= lull || now.Sub(c.first) >= longestWait)
}
