package main

import (
	"github.com/bidscreen/bidscreen/internal/serve"
)

// serving holds the options of the HTTP listener.
type serving struct {
	HTTP         string     `group:"HTTP" name:"http" placeholder:"HOST:PORT" help:"Where the gateway and the console listen (default: ${http}). Beyond loopback they need --accounts or --trusted-proxy. Other services listen, for probes and metrics, only if this is given."`
	HTTPHost     []string   `group:"HTTP" name:"http-host" placeholder:"NAME" help:"A host name by which callers reach them."`
	HTTPCert     string     `group:"HTTP" name:"http-cert" placeholder:"FILE" help:"Serve TLS with this PEM certificate chain."`
	HTTPKey      string     `group:"HTTP" name:"http-key" placeholder:"FILE" help:"The certificate's PEM key."`
	HTTPPlain    bool       `group:"HTTP" name:"http-plain" help:"Take secrets without TLS beyond loopback, as something in front ends TLS."`
	Accounts     string     `group:"HTTP" placeholder:"FILE" help:"Let in only the accounts in this file, which the accounts command makes."`
	TrustedProxy []string   `group:"HTTP" placeholder:"ADDRESS" help:"The IP address or CIDR range of a proxy that signs users in."`
	ProxyHeader  string     `group:"HTTP" placeholder:"NAME" help:"The header in which that proxy names the user (default: ${proxyHeader})."`
	ProxyRole    serve.Role `group:"HTTP" placeholder:"ROLE" help:"The role of that proxy's users who have no account (default: they are refused)."`
}

func (s *serving) config() serve.Config {
	return serve.Config{
		Address: s.HTTP, Hosts: s.HTTPHost, Certificate: s.HTTPCert, Key: s.HTTPKey, Plain: s.HTTPPlain,
		Accounts: s.Accounts, Proxies: s.TrustedProxy, ProxyHeader: s.ProxyHeader, ProxyRole: s.ProxyRole, Advice: servingAdvice,
	}
}

var servingAdvice = map[serve.Setting]string{
	serve.AddressSetting:     "--http chooses another address",
	serve.HostsSetting:       "--http-host adds one",
	serve.AccountsSetting:    "--accounts names their file",
	serve.ProxiesSetting:     "--trusted-proxy gives the proxy's address",
	serve.ProxyRoleSetting:   "give --accounts or --proxy-role",
	serve.CertificateSetting: "--http-cert and --http-key name their files",
	serve.Authentication:     "make an account with `bidscreen accounts add` and give --accounts, or give --trusted-proxy",
	serve.Encryption:         "give --http-cert and --http-key, or --http-plain if something in front ends TLS",
}
