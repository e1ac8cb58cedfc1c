package register

import "math"

// earthRadius is the Earth's mean radius in kilometres.
const earthRadius = 6371.0

const radians = math.Pi / 180

// Coordinates returns both NaN unless both are on the globe. 0, 0 is in the sea, and is how blanks are often saved.
func Coordinates(latitude, longitude float64) (float32, float32) {
	if !(math.Abs(latitude) <= 90 && math.Abs(longitude) <= 180) || latitude == 0 && longitude == 0 {
		latitude, longitude = math.NaN(), math.NaN()
	}
	return float32(latitude), float32(longitude)
}

// Point is a place as a vector of length 1. An unknown place is NaN, and so is every distance from it.
type Point [3]float32

// PointAt is the point at coordinates in degrees.
func PointAt(latitude, longitude float32) Point {
	z, ring := math.Sincos(float64(latitude) * radians)
	y, x := math.Sincos(float64(longitude) * radians)
	return Point{float32(ring * x), float32(ring * y), float32(z)}
}

// Known reports whether the point is a place.
func (p Point) Known() bool { return !math.IsNaN(float64(p[0])) }

// Separation is the square of the straight line between two points, in radii. It rises with their distance,
// and is far cheaper.
func (p *Point) Separation(q *Point) float32 {
	x, y, z := p[0]-q[0], p[1]-q[1], p[2]-q[2]
	return x*x + y*y + z*z
}

// Kilometres is the distance along the surface.
func (p Point) Kilometres(q Point) float64 {
	return 2 * earthRadius * math.Asin(min(1, math.Sqrt(float64(p.Separation(&q)))/2))
}

// separationOf is the separation of points that are so many kilometres apart.
func separationOf(kilometres float64) float32 {
	chord := 2 * math.Sin(min(math.Pi, kilometres/earthRadius)/2)
	return float32(chord * chord)
}

// reachInDegrees returns how many degrees of latitude and of longitude a circle reaches from its centre. Round a pole the
// second is 360.
func reachInDegrees(latitude, kilometres float64) (north, east float64) {
	north = kilometres / earthRadius / radians
	if math.Abs(latitude)+north >= 90 {
		return north, 360
	}
	return north, math.Asin(math.Sin(north*radians)/math.Cos(latitude*radians)) / radians
}
