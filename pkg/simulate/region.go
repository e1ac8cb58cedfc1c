package simulate

import (
	"math"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	townsPerRegion = 5
	// The regions form a square grid in the open Atlantic, so that no place is a real one.
	southEdge, westEdge = 25.0, -55.0
	mapDegrees          = 20.0
	regionDegrees       = 0.5
	kmPerDegreeNorth    = 111.0
	kmPerDegreeEast     = 95.0
)

type town struct {
	tender.Place
	council string
}

type region struct {
	name       string
	authority  string
	towns      []town
	neighbours []int
}

func layOutRegions(d dice, count int) []region {
	side := int(math.Ceil(math.Sqrt(float64(count))))
	width := min(regionDegrees, mapDegrees/float64(side))
	regions := make([]region, count)
	for i := range regions {
		d.start(regionStream, i)
		r, row, column := &regions[i], i/side, i%side
		r.name = coin(i, 2) + "shire"
		r.authority = r.name + " Roads Authority"
		for j := range townsPerRegion {
			name := coin(i*townsPerRegion+j+len(syllables), 2) + "ton"
			r.towns = append(r.towns, town{council: name + " Town Council",
				Province: r.name, Municipality: name,
				Latitude:  coordinate(southEdge, width, d.between(0, 1)+float64(row)),
				Longitude: coordinate(westEdge, width, d.between(0, 1)+float64(column))})
		}
		for _, j := range []int{i - side, i - 1, i + 1, i + side} {
			if j >= 0 && j < count && (j/side == row || j%side == column) {
				r.neighbours = append(r.neighbours, j)
			}
		}
	}
	return regions
}

// coordinate lies a number of steps from an edge, to about ten metres.
func coordinate(edge, step, steps float64) float64 {
	return math.Round((edge+float64(step*steps))*1e4) / 1e4
}

// kilometres is the distance on a flat map, which is near enough between neighbouring regions.
func kilometres(a, b *tender.Place) float64 {
	north, east := (a.Latitude-b.Latitude)*kmPerDegreeNorth, (a.Longitude-b.Longitude)*kmPerDegreeEast
	return math.Sqrt(float64(north*north) + float64(east*east))
}
