package chance

import "github.com/bidscreen/bidscreen/pkg/tender"

// Run finds the stretch of days over which some gains add up to the most, as Page's CUSUM does. A day is in or out as
// a whole, so the order of its tenders cannot matter. The zero value is ready.
type Run struct {
	best, sum            float64
	from, to, start, day tender.Date
	begun                bool
}

// Add takes one gain. Days must not descend.
func (r *Run) Add(day tender.Date, gain float64) {
	if day != r.day || !r.begun {
		r.best, r.from, r.to = r.Best()
		r.day, r.begun = day, true
		if r.sum <= 0 {
			r.sum, r.start = 0, day
		}
	}
	r.sum += gain
}

// Best returns the highest sum with its first and last day. The sum is 0 where no stretch gains.
func (r *Run) Best() (sum float64, from, to tender.Date) {
	if r.sum > r.best {
		return r.sum, r.start, r.day
	}
	return r.best, r.from, r.to
}
