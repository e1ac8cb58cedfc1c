package simulate

const averageBid = "average-bid"

// These are shares of the estimate.
const (
	usualMean  = 0.85  // where past auctions have taught every firm to look for the mean
	guessBias  = 0.01  // the deviation of the firms' lasting errors
	guessError = 0.015 // the deviation of the median firm's guesses
	pullReach  = 0.04  // how far out a cartel's supporting bids lie: any further, and more of them would be trimmed
	pullWidth  = 0.003 // their deviation
	flankStep  = 0.002 // between a cartel's bids at the mean, about as far as honest bids lie apart there
)

// A guess is how one firm errs about the mean, in all its auctions.
type guess struct{ bias, deviation float64 }

func newGuess(d dice, firm int) guess {
	d.start(guessStream, firm)
	return guess{guessBias * d.normal(), guessError * d.factor(0.4)}
}

// guessMean is an honest bid where the mean decides. That leaves any firm a profit, so its own cost plays no part.
func (a *auction) guessMean(f *firm) float64 {
	return a.round(a.estimate * (usualMean + f.guess.bias + float64(f.guess.deviation*a.normal())))
}

// pullMean enters a bid for every member. Half go far to one side, which moves the mean to where outsiders do not expect
// it. The chosen winner waits there, and the rest flank it on both sides in case the mean falls a little off.
func (a *auction) pullMean(r *activeCartel, winner *firm) {
	losers := a.losers(r, winner, len(r.firms))
	supporters, flankers := losers[:len(r.firms)/2], losers[len(r.firms)/2:]
	pull := pick(a.dice, []float64{-pullReach, pullReach})
	outsiders := max(a.expected-len(r.firms), minOutsiders)
	target := usualMean + pull*float64(len(supporters))/float64(len(supporters)+outsiders)
	a.enter(winner, a.round(a.estimate*(target-flankStep/2)))
	for i, f := range flankers {
		steps := float64(i/2 + 1)
		if i%2 == 1 {
			steps = -steps
		}
		a.enter(f, a.round(a.estimate*(target-flankStep/2-float64(steps*flankStep))))
	}
	for _, f := range supporters {
		a.enter(f, a.round(a.estimate*(usualMean+pull+float64(pullWidth*a.normal()))))
	}
}

// underMean is the place of the highest bid that is not above the mean, once the highest and the lowest tenth are set
// aside. The entries must be in ascending order.
func (a *auction) underMean() (place int) {
	tenth := len(a.entries) / 10
	kept, sum := a.entries[tenth:len(a.entries)-tenth], 0.0
	for _, e := range kept {
		sum += e.amount
	}
	for i, e := range a.entries {
		if e.amount <= sum/float64(len(kept)) && e.amount > a.entries[place].amount {
			place = i
		}
	}
	return place
}
