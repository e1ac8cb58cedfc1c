package deployments

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

type composeService struct {
	Command     []string
	Environment map[string]string
	Volumes     []struct{ Source, Target string }
	Healthcheck struct{ Test []string }
}

func (c composeService) container(s *stack, local ...string) *container {
	made := &container{args: c.Command, env: c.Environment, mounts: map[string]string{}, local: local}
	for _, volume := range c.Volumes {
		made.mounts[volume.Target] = volume.Source
	}
	made.ready = func() bool { return s.command(made, c.Healthcheck.Test[1:]...).Run() == nil }
	return made
}

// startComposeKafka does what the image does: Kafka's own wrapper turns the variables into settings and formats the volume.
func startComposeKafka(s *stack, service composeService, address string) {
	t := s.t
	kafka := service.container(s, "://:9092", "://"+address, "kafka:9092", address, "127.0.0.1/9092", strings.Replace(address, ":", "/", 1),
		"127.0.0.1:9093", freeAddress(t))
	defaults, final := s.volume("kafka-defaults"), s.volume("kafka-settings")
	for _, name := range []string{"server.properties", "log4j2.yaml", "tools-log4j2.yaml"} {
		testenv.Must(t, os.WriteFile(filepath.Join(defaults, name), nil, 0o600))
	}
	jvm := func(args ...string) *exec.Cmd {
		cmd := s.command(kafka, "java")
		cmd.Args = append(cmd.Args, java(t, args...)...)
		cmd.Env = append(cmd.Env, "PATH="+os.Getenv("PATH"))
		return cmd
	}
	output(t, jvm("kafka.docker.KafkaDockerWrapper", "setup",
		"--default-configs-dir", defaults, "--mounted-configs-dir", s.volume("kafka-mounted"), "--final-configs-dir", final))
	if kafka.ready() {
		t.Error("Kafka's health check passes before it has started")
	}
	start(t, "kafka", jvm("kafka.Kafka", filepath.Join(final, "server.properties")))
	kafkatest.Eventually(t, "Kafka is healthy", kafka.ready)
}

func TestComposeCommandsMakeFlags(t *testing.T) {
	var file struct{ Services map[string]composeService }
	testenv.Must(t, json.Unmarshal([]byte(rendered(t, "compose.json")), &file))
	s, broker := newStack(t), freeAddress(t)
	startComposeKafka(s, file.Services["kafka"], broker)
	d := deployment{stack: s, broker: broker, cli: file.Services["cli"].container(s, "kafka:9092", broker), services: map[string]service{}}
	for name, described := range file.Services {
		if !slices.Contains([]string{"kafka", "cli"}, name) {
			listen, address := described.Environment["BIDSCREEN_HTTP"], freeAddress(t)
			d.services[name] = service{described.container(s, "kafka:9092", broker, "127.0.0.1"+listen, address, listen, address), address}
		}
	}
	d.exercise()
}
