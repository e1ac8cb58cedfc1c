package main

import (
	"net"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

func TestTheDemoLeavesATakenPortAlone(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Must(t, err)
	address := taken.Addr().String()
	if got := orFreePort(address); got != "127.0.0.1:0" {
		t.Errorf("with %s taken, it chooses %s", address, got)
	}
	testenv.Must(t, taken.Close())
	if got := orFreePort(address); got != address {
		t.Errorf("with %s free, it chooses %s", address, got)
	}
}
