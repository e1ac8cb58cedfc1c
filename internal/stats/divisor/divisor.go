// Package divisor tells how many times over a list has been copied, from how often each of its rows occurs.
package divisor

// Greatest is the greatest common divisor of two counts. Zero leaves the other as it is.
func Greatest(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
