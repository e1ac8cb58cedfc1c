package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"hash"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// selfSigned writes one PEM file that holds a key and a certificate for loopback.
func (s *site) selfSigned(name string) (path string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	testenv.Must(s.t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	testenv.Must(s.t, err)
	secret, err := x509.MarshalPKCS8PrivateKey(key)
	testenv.Must(s.t, err)
	both := slices.Concat(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret}), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))
	return filepath.Join(s.dir, s.write(name+".pem", string(both)))
}

func addScramUser(t *testing.T, admin *kafkago.Client, user, password string) {
	for mechanism, digest := range map[kafkago.ScramMechanism]func() hash.Hash{kafkago.ScramMechanismSha256: sha256.New, kafkago.ScramMechanismSha512: sha512.New} {
		salted, err := pbkdf2.Key(digest, password, []byte("salt"), 4096, digest().Size())
		testenv.Must(t, err)
		response, err := admin.AlterUserScramCredentials(t.Context(), &kafkago.AlterUserScramCredentialsRequest{
			Upsertions: []kafkago.UserScramCredentialsUpsertion{{Name: user, Mechanism: mechanism, Iterations: 4096, Salt: []byte("salt"), SaltedPassword: salted}},
		})
		testenv.Must(t, err)
		testenv.Must(t, response.Results[0].Error)
	}
}

// allow grants what docs/reference/security.md lists for a principal.
func allow(t *testing.T, admin *kafkago.Client, user string, resource kafkago.ResourceType, pattern kafkago.PatternType, name string, operations ...kafkago.ACLOperationType) {
	for _, operation := range operations {
		response, err := admin.CreateACLs(t.Context(), &kafkago.CreateACLsRequest{ACLs: []kafkago.ACLEntry{{
			ResourceType: resource, ResourceName: name, ResourcePatternType: pattern,
			Principal: "User:" + user, Host: "*", Operation: operation, PermissionType: kafkago.ACLPermissionTypeAllow,
		}}})
		testenv.Must(t, err)
		testenv.Must(t, response.Errors[0])
	}
}

func TestTLSAndSASLAndACLsOnApacheKafka(t *testing.T) {
	needNodes(t)
	s := newSite(t)
	const password = "correct-horse-battery"
	server := s.selfSigned("server")
	client := s.selfSigned("client")
	sasl := local(freePort())
	mutual := local(freePort())
	n := startNodes(t, 1, fmt.Sprintf(",SASL_SSL://%s,SSL://%s", sasl, mutual),
		"ssl.keystore.type=PEM", "ssl.keystore.location="+server, "ssl.truststore.type=PEM", "ssl.truststore.location="+client,
		"listener.name.ssl.ssl.client.auth=required", "sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
		`listener.name.sasl_ssl.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_platform="`+password+`";`,
		"listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;",
		"listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;",
		"authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer", "super.users=User:ANONYMOUS;User:CN=client")[0]
	admin := &kafkago.Client{Addr: kafkago.TCP(local(n.port))}
	addScramUser(t, admin, "bidscreen", password)
	allow(t, admin, "bidscreen", kafkago.ResourceTypeTopic, kafkago.PatternTypePrefixed, s.prefix,
		kafkago.ACLOperationTypeCreate, kafkago.ACLOperationTypeRead, kafkago.ACLOperationTypeWrite, kafkago.ACLOperationTypeDescribeConfigs)
	allow(t, admin, "bidscreen", kafkago.ResourceTypeGroup, kafkago.PatternTypePrefixed, s.prefix, kafkago.ACLOperationTypeRead)
	allow(t, admin, "platform", kafkago.ResourceTypeTopic, kafkago.PatternTypePrefixed, s.prefix+"tenders.", kafkago.ACLOperationTypeWrite)
	allow(t, admin, "platform", kafkago.ResourceTypeTopic, kafkago.PatternTypeLiteral, s.prefix+"companies", kafkago.ACLOperationTypeWrite)
	allow(t, admin, "platform", kafkago.ResourceTypeTopic, kafkago.PatternTypeLiteral, s.prefix+"recommendations", kafkago.ACLOperationTypeRead)

	s.brokers = sasl
	right := s.write("right", password+"\n")
	wrong := s.write("wrong", "wrong-"+password)
	as := func(user, mechanism, file string, args ...string) []string {
		return append(args, "--kafka-ca", server, "--kafka-sasl", mechanism, "--kafka-user", user, "--kafka-password-file", file, "--log-level", "debug")
	}
	kafkatest.Eventually(t, "the broker knows the user and the ACLs", func() bool {
		_, _, err := s.try(as("bidscreen", "scram-sha-512", right, "tail", "tenders.opened", "--until-end")...)
		return err == nil
	})
	services := s.run(as("bidscreen", "scram-sha-512", right)...)
	for _, kind := range []string{"bids", "notices", "awards", "companies"} {
		s.do(as("platform", "plain", right, "publish", s.simulated(kind+".csv", "--tenders", "300", "--kind", kind), "--kind", kind)...)
	}
	kafkatest.Eventually(t, "the platform reads a recommendation", func() bool {
		return s.do(as("platform", "plain", right, "tail", "recommendations", "--until-end")...) != ""
	})
	s.do(as("bidscreen", "scram-sha-256", right, "retrain", "--rescore")...)
	if flags := s.rows("tail", "flags", "--until-end", "--brokers", mutual, "--kafka-ca", server, "--kafka-cert", client, "--kafka-key", client); len(flags) == 0 {
		t.Error("no flag was read with a client certificate")
	}

	refused := func(says string, args ...string) {
		if stdout, stderr, err := s.try(args...); err == nil || stdout != "" || !strings.Contains(stderr, says) || strings.Contains(stderr, password) {
			t.Errorf("%q: %v, printed %q and said %q", args, err, stdout, stderr)
		}
	}
	for _, topic := range wire.Topics() {
		if name := topic.Layout().Name; name != "recommendations" {
			refused("Authorization Failed", as("platform", "plain", right, "tail", name, "--until-end")...)
		}
	}
	refused("Authorization Failed", as("platform", "plain", right, "publish", s.write("verdicts.csv", "tender_id,label\nt,competitive\n"), "--kind", "verdicts")...)
	refused("Authentication Failed", as("bidscreen", "scram-sha-512", wrong, "tail", "flags", "--until-end")...)
	refused("certificate", "tail", "flags", "--until-end", "--kafka-ca", client)
	services.kill()
	if strings.Contains(services.log.String(), password) {
		t.Error("the password is in the log")
	}
}
