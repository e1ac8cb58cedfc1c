//go:build !amd64

package cnn

var (
	spread     = spreadGo
	pool       = poolGo
	weigh      = weighGo
	addPatches = addPatchesGo
)

func blockOf(filters int) int { return filters }
