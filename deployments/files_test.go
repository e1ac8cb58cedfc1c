package deployments

import (
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/services"
)

// composeSource is docker-compose.yml as it is written.
type composeSource struct {
	Services map[string]struct {
		Image                    string
		Command, Networks, Ports []string
		Environment              map[string]string
	}
	Networks map[string]struct{ Internal bool }
}

func readComposeSource(t *testing.T) (file composeSource) {
	testenv.Must(t, yaml.Unmarshal([]byte(testenv.Read(t, "../docker-compose.yml")), &file))
	return file
}

func TestComposeIsClosedToTheNetwork(t *testing.T) {
	file := readComposeSource(t)
	for name, service := range file.Services {
		isSite := name == "gateway" || name == "console"
		if isSite != (len(service.Ports) > 0) || len(service.Networks) == 0 {
			t.Errorf("%s publishes %v, on the networks %v", name, service.Ports, service.Networks)
		}
		for _, port := range service.Ports {
			if !strings.HasPrefix(port, "127.0.0.1:") || !strings.HasSuffix(port, service.Environment["BIDSCREEN_HTTP"]) {
				t.Errorf("%s publishes %v", name, port)
			}
		}
		for _, network := range service.Networks {
			if !isSite && !file.Networks[network].Internal {
				t.Errorf("%s is on %s, which is not internal", name, network)
			}
		}
	}
}

func TestComposeHasTheKafkaThatIsTested(t *testing.T) {
	tested := capture(t, `<kafka.version>(.*)</`, testenv.Read(t, "../.ci/kafka-pom.xml"))
	if image := readComposeSource(t).Services["kafka"].Image; image != "apache/kafka:"+tested {
		t.Errorf("the image is %s, but the tests run Kafka %s", image, tested)
	}
}

func TestEveryServiceIsDeployedAndScraped(t *testing.T) {
	compose := readComposeSource(t)
	pods := readManifests(t, testenv.Read(t, "kubernetes/base/sites.yaml")+"---\n"+testenv.Read(t, "kubernetes/base/workers.yaml"))["Deployment"]
	scraped := strings.Split(capture(t, `names: \[(.*)\]`, testenv.Read(t, "prometheus/compose.yml")), ", ")
	for _, name := range services.Names() {
		runs := func(args []string) bool { return len(args) > 1 && args[0] == "run" && args[1] == name }
		containers := pods[name].Spec.Template.Spec.Containers
		if !runs(compose.Services[name].Command) || len(containers) != 1 || !runs(containers[0].Args) || !slices.Contains(scraped, name) {
			t.Errorf("%s is missing from docker-compose.yml, the manifests or prometheus/compose.yml", name)
		}
	}
}
