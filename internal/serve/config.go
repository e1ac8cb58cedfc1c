package serve

import (
	"cmp"
	"crypto/tls"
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
	// Advice says how the operator changes each setting. It is added to a refusal that the setting would mend.
	Advice map[Setting]string
	Log    *zap.Logger
}

// Setting is a part of a Config that an operator may have to mend.
type Setting string

// The settings.
const (
	AddressSetting     Setting = "address"
	HostsSetting       Setting = "hosts"
	AccountsSetting    Setting = "accounts"
	ProxiesSetting     Setting = "proxies"
	ProxyRoleSetting   Setting = "proxy role"
	CertificateSetting Setting = "certificate"
	// Authentication is either accounts or proxies, and Encryption either a certificate or Plain.
	Authentication Setting = "authentication"
	Encryption     Setting = "encryption"
)

// SettingError says why a Config cannot be served, and which setting would mend it.
type SettingError struct {
	Setting Setting
	Err     error
}

func (e *SettingError) Error() string { return e.Err.Error() }
func (e *SettingError) Unwrap() error { return e.Err }

func (s Setting) errorf(format string, args ...any) error {
	return &SettingError{s, fmt.Errorf(format, args...)}
}

func (c *Config) advised(message string, s Setting) string {
	if advice := c.Advice[s]; advice != "" {
		return message + "; " + advice
	}
	return message
}

func (c *Config) logger() *zap.Logger { return cmp.Or(c.Log, zap.NewNop()) }

func (c *Config) resolve() (*net.TCPAddr, error) {
	address, err := net.ResolveTCPAddr("tcp", cmp.Or(c.Address, DefaultAddress))
	if err != nil {
		return nil, AddressSetting.errorf("the address to listen on is not a HOST:PORT: %w", err)
	}
	return address, nil
}

// loopback reports whether only this machine can reach the address.
func (c *Config) loopback() bool {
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
			return nil, ProxiesSetting.errorf("the proxy %q is neither an IP address nor a range such as 10.0.0.0/24", text)
		}
		if prefix.Bits() == 0 {
			return nil, ProxiesSetting.errorf("trusting %s would let anyone claim any name", text)
		}
		ranges = append(ranges, prefix)
	}
	return ranges, nil
}

func (c *Config) certificate() (*watched[*tls.Certificate], error) {
	if c.Certificate == "" && c.Key == "" {
		return nil, nil
	}
	if c.Certificate == "" || c.Key == "" {
		return nil, CertificateSetting.errorf("a certificate and its key go together")
	}
	certificate := &watched[*tls.Certificate]{paths: []string{c.Certificate, c.Key}, load: func() (*tls.Certificate, error) {
		pair, err := tls.LoadX509KeyPair(c.Certificate, c.Key)
		return &pair, err
	}}
	if _, err := certificate.get(); err != nil {
		return nil, CertificateSetting.errorf("the certificate and its key: %w", err)
	}
	return certificate, nil
}
