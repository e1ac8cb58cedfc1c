package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/bidscreen/bidscreen/internal/kafka"
)

// credentials say how to prove who we are to Kafka, and who it is. No secret is ever an argument, where
// other users of the machine could read it.
type credentials struct {
	TLS          bool   `name:"tls" help:"Connect with TLS. The other TLS options imply it."`
	CA           string `name:"ca" placeholder:"FILE" help:"The certificates to trust, in PEM (default: the system's)."`
	Cert         string `placeholder:"FILE" help:"A client certificate, in PEM."`
	Key          string `placeholder:"FILE" help:"Its private key, in PEM."`
	SASL         string `name:"sasl" placeholder:"MECHANISM" help:"plain, scram-sha-256 or scram-sha-512."`
	User         string `placeholder:"NAME" help:"The SASL user."`
	PasswordFile string `placeholder:"FILE" help:"The file that holds the SASL password. Or set BIDSCREEN_KAFKA_PASSWORD."`
}

func (c *credentials) password() (string, error) {
	if c.PasswordFile == "" {
		return os.Getenv("BIDSCREEN_KAFKA_PASSWORD"), nil
	}
	content, err := os.ReadFile(c.PasswordFile)
	return strings.TrimRight(string(content), "\r\n"), err
}

// addTo sets the TLS and the SASL that the options ask for.
func (c *credentials) addTo(config *kafka.Config) (err error) {
	if c.TLS || c.CA+c.Cert+c.Key != "" {
		config.TLS, err = kafka.LoadTLS(c.CA, c.Cert, c.Key)
		if err != nil {
			return fmt.Errorf("%w; see --kafka-ca, --kafka-cert and --kafka-key", err)
		}
	}
	if c.SASL+c.User == "" {
		return nil
	}
	password, err := c.password()
	if err != nil {
		return fmt.Errorf("--kafka-password-file: %w", err)
	}
	config.SASL, err = kafka.NewSASL(c.SASL, c.User, password)
	if err != nil {
		return fmt.Errorf("%w; give --kafka-sasl, --kafka-user, and a password in --kafka-password-file or BIDSCREEN_KAFKA_PASSWORD", err)
	}
	return nil
}
