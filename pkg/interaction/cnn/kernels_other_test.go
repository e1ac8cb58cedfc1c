//go:build !amd64

package cnn

import "testing"

func eachKernel(t *testing.T, test func(*testing.T)) { test(t) }
