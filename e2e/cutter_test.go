package e2e

import (
	"io"
	"net"
	"sync"

	"github.com/bidscreen/bidscreen/internal/kafka/broker"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

// cutter is a listener that can break all its connections.
type cutter struct {
	net.Listener
	mu    sync.Mutex
	conns []net.Conn
}

func (c *cutter) Accept() (net.Conn, error) {
	conn, err := c.Listener.Accept()
	if err == nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.conns = append(c.conns, conn)
	}
	return conn, err
}

func (c *cutter) cut() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, conn := range c.conns {
		conn.Close()
	}
	c.conns = nil
}

func (c *cutter) forwardTo(address string) {
	pipe := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		to.Close()
	}
	for {
		client, err := c.Accept()
		if err != nil {
			return
		}
		server, err := net.Dial("tcp", address)
		if err != nil {
			client.Close()
			continue
		}
		go pipe(client, server)
		go pipe(server, client)
	}
}

// brokerBehindCutter gives the site a broker of the kind under test, which clients reach only through a cutter.
func (s *site) brokerBehindCutter() *cutter {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Must(s.t, err)
	s.t.Cleanup(func() { listener.Close() })
	c := &cutter{Listener: listener}
	if s.brokers == "" {
		embedded, err := broker.Start(broker.Config{Listen: listener.Addr().String(), Listener: c})
		testenv.Must(s.t, err)
		s.t.Cleanup(func() { _ = embedded.Close() })
	} else {
		needNodes(s.t)
		go c.forwardTo(local(startNodes(s.t, 1, "", "advertised.listeners=PLAINTEXT://"+listener.Addr().String())[0].port))
	}
	s.brokers = listener.Addr().String()
	return c
}
