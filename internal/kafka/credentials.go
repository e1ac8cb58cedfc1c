package kafka

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/segmentio/kafka-go/sasl"
	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/segmentio/kafka-go/sasl/scram"
)

// LoadTLS reads PEM files: the certificates to trust in place of the system's, and a client certificate with its
// key. Either may be left out.
func LoadTLS(trusted, certificate, key string) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if trusted != "" {
		pem, err := os.ReadFile(trusted)
		if err != nil {
			return nil, fmt.Errorf("the certificates to trust: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no PEM certificate to trust", trusted)
		}
	}
	if certificate != "" || key != "" {
		pair, err := tls.LoadX509KeyPair(certificate, key)
		if err != nil {
			return nil, fmt.Errorf("the client certificate and its key: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// NewSASL returns the mechanism of the given name. No error holds the password.
func NewSASL(name, user, password string) (sasl.Mechanism, error) {
	if user == "" || password == "" {
		return nil, errors.New("SASL needs a user and a password")
	}
	var algorithm scram.Algorithm
	switch strings.ToLower(name) {
	case "plain":
		return plain.Mechanism{Username: user, Password: password}, nil
	case "scram-sha-256":
		algorithm = scram.SHA256
	case "scram-sha-512":
		algorithm = scram.SHA512
	default:
		return nil, fmt.Errorf("the SASL mechanism is plain, scram-sha-256 or scram-sha-512, not %q", name)
	}
	mechanism, err := scram.Mechanism(algorithm, user, password)
	if err != nil { // its text quotes the password
		return nil, errors.New("the SASL user or password has a character that SCRAM does not allow")
	}
	return mechanism, nil
}
