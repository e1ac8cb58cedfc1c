package deployments

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	kafkago "github.com/segmentio/kafka-go"
	"go.yaml.in/yaml/v4"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

type probe struct {
	Get struct{ Path, Port string } `yaml:"httpGet"`
}

type pod struct {
	Volumes []struct {
		Name   string
		Secret struct {
			Name string `yaml:"secretName"`
		}
	}
	Containers []struct {
		Args    []string
		EnvFrom []struct {
			ConfigMap struct{ Name string } `yaml:"configMapRef"`
		} `yaml:"envFrom"`
		Ports []struct {
			Name   string
			Number int `yaml:"containerPort"`
		}
		Mounts []struct {
			Name string
			Path string `yaml:"mountPath"`
		} `yaml:"volumeMounts"`
		Liveness  probe `yaml:"livenessProbe"`
		Readiness probe `yaml:"readinessProbe"`
	}
}

// object has the fields that the test reads, of whatever kind.
type object struct {
	Kind     string
	Metadata struct{ Name string }
	Data     map[string]string
	Spec     struct {
		Template struct{ Spec pod }
		Egress   []struct{ Ports []struct{ Port string } }
		Target   struct{ Name string } `yaml:"scaleTargetRef"`
		Most     int                   `yaml:"maxReplicaCount"`
		Triggers []struct{ Metadata map[string]string }
	}
}

// readManifests returns the objects by kind and name.
func readManifests(t *testing.T, text string) map[string]map[string]object {
	objects := map[string]map[string]object{}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var o object
		err := decoder.Decode(&o)
		if errors.Is(err, io.EOF) {
			return objects
		}
		testenv.Must(t, err)
		if objects[o.Kind] == nil {
			objects[o.Kind] = map[string]object{}
		}
		objects[o.Kind][o.Metadata.Name] = o
	}
}

// startSecuredKafka starts a node with TLS and SCRAM, and fills the secret named kafka as docs/reference/deployment.md says to.
func startSecuredKafka(s *stack, user string) (plain, secured string) {
	const password = "only-for-this-test"
	t := s.t
	node := s.volume("node")
	secret := s.volume("secret-kafka")
	plain = freeAddress(t)
	secured = freeAddress(t)
	controller := freeAddress(t)
	keystore := filepath.Join(node, "server.pem")
	certificate := filepath.Join(secret, "ca.crt")
	key := output(t, exec.Command("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=kafka",
		"-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "-", "-out", certificate))
	testenv.Must(t, os.WriteFile(keystore, []byte(key+"\n"+testenv.Read(t, certificate)), 0o600))
	testenv.Must(t, os.WriteFile(filepath.Join(secret, "password"), []byte(password), 0o600))

	t.Cleanup(func() { output(t, exec.Command("../.ci/kafka", "stop", node)) })
	output(t, exec.Command("../.ci/kafka", "start", node, port(plain),
		fmt.Sprintf("listeners=PLAINTEXT://%s,CONTROLLER://%s,SASL_SSL://%s", plain, controller, secured), "controller.quorum.voters=1@"+controller,
		"ssl.keystore.type=PEM", "ssl.keystore.location="+keystore, "sasl.enabled.mechanisms=SCRAM-SHA-512",
		"listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;"))
	output(t, exec.Command("java", java(t, "org.apache.kafka.tools.ConfigCommand", "--bootstrap-server", plain, "--alter",
		"--entity-type", "users", "--entity-name", user, "--add-config", "SCRAM-SHA-512=[password="+password+"]")...))
	return plain, secured
}

func port(address string) string { return address[strings.LastIndex(address, ":")+1:] }

func (p pod) service(s *stack, name string, configMaps map[string]object, broker string) service {
	described, address := p.Containers[0], freeAddress(s.t)
	c := &container{args: described.Args, env: map[string]string{}, mounts: map[string]string{}}
	for _, from := range described.EnvFrom {
		maps.Copy(c.env, configMaps[from.ConfigMap.Name].Data)
	}
	listens := described.Ports[0]
	listen := fmt.Sprint(":", listens.Number)
	if listen != c.env["BIDSCREEN_HTTP"] || described.Liveness.Get.Port != listens.Name || described.Readiness.Get.Port != listens.Name {
		s.t.Fatalf("%s listens on %s, but its port or its probes are elsewhere", name, c.env["BIDSCREEN_HTTP"])
	}
	c.local = []string{c.env["BIDSCREEN_BROKERS"], broker, listen, address}
	for _, volume := range p.Volumes {
		folder := name + "-" + volume.Name
		if volume.Secret.Name != "" {
			folder = "secret-" + volume.Secret.Name
		}
		for _, mount := range described.Mounts {
			if mount.Name == volume.Name {
				c.mounts[mount.Path] = folder
			}
		}
	}
	made := service{c, address}
	c.ready = func() bool {
		alive, _ := made.ask(described.Liveness.Get.Path, "", "")
		ready, _ := made.ask(described.Readiness.Get.Path, "", "")
		return alive == http.StatusOK && ready == http.StatusOK
	}
	return made
}

// checkScaler holds what KEDA would watch to the groups and topics that the services really made.
func (d *deployment) checkScaler(scaler object) {
	t := d.t
	client := &kafkago.Client{Addr: kafkago.TCP(d.broker)}
	watched := scaler.Spec.Triggers[0].Metadata
	name, group, topic := scaler.Spec.Target.Name, watched["consumerGroup"], watched["topic"]
	if target, found := d.services[name]; !found || target.env[watched["bootstrapServersFromEnv"]] == "" || !strings.HasSuffix(group, "."+name) {
		t.Errorf("the scaler of %s names another Deployment, group or variable", name)
	}
	cluster, err := client.Metadata(t.Context(), &kafkago.MetadataRequest{Topics: []string{topic}})
	testenv.Must(t, err)
	if len(cluster.Topics) != 1 || len(cluster.Topics[0].Partitions) < scaler.Spec.Most {
		t.Fatalf("%s may have %d replicas, which is more than %s has partitions", name, scaler.Spec.Most, topic)
	}
	offsets, err := client.OffsetFetch(t.Context(), &kafkago.OffsetFetchRequest{GroupID: group, Topics: map[string][]int{topic: {0}}})
	testenv.Must(t, err)
	if !slices.ContainsFunc(offsets.Topics[topic], func(p kafkago.OffsetFetchPartition) bool { return p.CommittedOffset > 0 }) {
		t.Errorf("the group %s has committed nothing on %s", group, topic)
	}
}

func TestKubernetesCommandsMakeFlags(t *testing.T) {
	objects := readManifests(t, rendered(t, "kubernetes.yaml"))
	s := newStack(t)
	settings := slices.Collect(maps.Values(objects["ConfigMap"]))[0].Data
	if egress := fmt.Sprint(objects["NetworkPolicy"]["closed"].Spec.Egress); !strings.Contains(egress, "{"+port(settings["BIDSCREEN_BROKERS"])+"}") {
		t.Errorf("the pods may reach only %s, and Kafka is at %s", egress, settings["BIDSCREEN_BROKERS"])
	}
	plain, secured := startSecuredKafka(s, settings["BIDSCREEN_KAFKA_USER"])
	d := deployment{stack: s, broker: plain, services: map[string]service{}}
	for name, described := range objects["Deployment"] {
		d.services[name] = described.Spec.Template.Spec.service(s, name, objects["ConfigMap"], secured)
	}
	d.cli = d.services["trainer"].container // as with kubectl exec
	d.exercise()
	if len(objects["ScaledObject"]) == 0 {
		t.Error("nothing scales")
	}
	for _, scaler := range objects["ScaledObject"] {
		d.checkScaler(scaler)
	}
}
