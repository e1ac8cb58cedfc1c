package serve

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"

	"go.uber.org/zap"
)

// DefaultAddress is where the gateway and the console listen.
const DefaultAddress = "127.0.0.1:8080"

// DefaultProxyHeader is where a trusted proxy names the user.
const DefaultProxyHeader = "X-Forwarded-User"

// Config says where to listen and whom to let in. The zero Config serves DefaultAddress to this machine.
type Config struct {
	Address string
	// Hosts are the names that a Host header may hold, besides localhost, the host of Address, those of the
	// certificate, and IP addresses.
	Hosts []string
	// Accounts is the path of a file that AddAccount made. Changes to it hold from the next request.
	Accounts string
	// Proxies are the addresses or CIDR ranges whose ProxyHeader is believed.
	Proxies     []string
	ProxyHeader string
	// ProxyRole is the role of a proxy's users who have no account. If it is empty they are refused.
	ProxyRole Role
	// Certificate and Key are the paths of PEM files. They are read again when they change.
	Certificate, Key string
	// Plain allows secrets without TLS beyond loopback, for where something in front ends TLS.
	Plain bool
	Log   *zap.Logger
}

func (c *Config) logger() *zap.Logger { return cmp.Or(c.Log, zap.NewNop()) }

func (c *Config) resolve() (*net.TCPAddr, error) {
	address, err := net.ResolveTCPAddr("tcp", cmp.Or(c.Address, DefaultAddress))
	if err != nil {
		return nil, fmt.Errorf("--http takes HOST:PORT: %w", err)
	}
	return address, nil
}

// Loopback reports whether only this machine can reach the address.
func (c *Config) Loopback() bool {
	address, err := c.resolve()
	return err == nil && address.IP.IsLoopback()
}

func (c *Config) proxies() (ranges []netip.Prefix, err error) {
	for _, text := range c.Proxies {
		prefix, err := netip.ParsePrefix(text)
		if address, notOne := netip.ParseAddr(text); notOne == nil {
			prefix, err = address.Unmap().Prefix(address.Unmap().BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("--trusted-proxy: %q is neither an IP address nor a range such as 10.0.0.0/24", text)
		}
		if prefix.Bits() == 0 {
			return nil, fmt.Errorf("--trusted-proxy: %s would let anyone claim any name", text)
		}
		ranges = append(ranges, prefix)
	}
	return ranges, nil
}
