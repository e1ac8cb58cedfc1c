package deployments

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

type service struct {
	*container
	address string
}

// ask gets a path, or posts to it if there is a body. The status is zero where nothing answers.
func (s service) ask(path, secret, body string) (status int, answer string) {
	call := "GET " + path
	if body != "" {
		call = "POST " + path
	}
	ctx, cancel := context.WithTimeout(context.Background(), kafkatest.Timeout)
	defer cancel()
	status, answer, err := testenv.Send(ctx, s.address, call, body, append(testenv.Bearer(secret), "Content-Type", "application/json")...)
	if err != nil {
		return 0, err.Error()
	}
	return status, answer
}

// deployment is a stack whose Kafka is up.
type deployment struct {
	*stack
	broker   string // needs no credentials
	cli      *container
	services map[string]service
}

// exercise does what docs/reference/deployment.md tells an operator to do.
func (d *deployment) exercise() {
	t := d.t
	d.checkSettings()
	administrator := d.bidscreen(d.cli, "", "accounts", "add", "first", "--role", "administrator")
	monitor := d.bidscreen(d.cli, "", "accounts", "add", "prometheus", "--role", "monitor")
	d.causeRejections()

	stops := map[string]func() error{}
	for name, s := range d.services {
		stops[name] = start(t, name, d.command(s.container, append([]string{d.entrypoint}, s.args...)...))
	}
	for name, s := range d.services {
		kafkatest.Eventually(t, name+" is ready", s.ready)
	}

	for _, kind := range []string{"bids", "notices"} {
		d.bidscreen(d.cli, d.bidscreen(d.cli, "", "simulate", "--tenders", "400", "--kind", kind), "publish", "-", "--kind", kind)
	}
	d.bidscreen(d.cli, "", "retrain", "--rescore")
	if flags := d.bidscreen(d.cli, "", "tail", "flags", "--until-end"); !strings.Contains(flags, `"status":"flagged"`) {
		t.Errorf("nothing is flagged: %s", flags)
	}

	const opening = `{"tender_id": "by-http", "bids": [{"amount": 100}, {"amount": 120}]}`
	d.expect(http.StatusUnauthorized, "gateway", "/v1/openings", "", opening)
	d.expect(http.StatusOK, "gateway", "/v1/openings", administrator, opening)
	d.expect(http.StatusUnauthorized, "console", "/", "", "")
	d.expect(http.StatusOK, "console", "/", administrator, "")
	var metrics string
	for name := range d.services {
		d.expect(http.StatusOK, name, "/healthz", "", "")
		d.expect(http.StatusOK, name, "/readyz", "", "")
		d.expect(http.StatusUnauthorized, name, "/metrics", "", "")
		metrics += d.expect(http.StatusOK, name, "/metrics", monitor, "")
	}
	d.checkAlerts(metrics)

	for name, stop := range stops {
		if err := stop(); err != nil || d.services[name].ready() {
			t.Errorf("after SIGTERM, %s ended with %v or is still ready", name, err)
		}
	}
}

func (d *deployment) expect(want int, name, path, secret, body string) string {
	d.t.Helper()
	status, answer := d.services[name].ask(path, secret, body)
	if status != want {
		d.t.Errorf("%s of %s: status %d, not %d: %.300s", path, name, status, want, answer)
	}
	return answer
}

// checkSettings finds what running on loopback would not: a service left out, a misspelt variable, which is
// ignored, and a setting that only another address needs.
func (d *deployment) checkSettings() {
	help := strings.Join(strings.Fields(d.bidscreen(d.cli, "", "run", "--help")), " ")
	all := strings.Split(capture(d.t, `Any of (.*?) \(default`, help), ", ")
	if deployed := slices.Sorted(maps.Keys(d.services)); !slices.Equal(deployed, slices.Sorted(slices.Values(all))) {
		d.t.Fatalf("%v are deployed, but the services are %v", deployed, all)
	}
	for name, s := range d.services {
		for variable := range s.env {
			if !strings.Contains(help, "($"+variable+")") {
				d.t.Errorf("%s is given %s, which is no option", name, variable)
			}
		}
		if s.env["BIDSCREEN_HTTP_PLAIN"] != "true" || s.args[1] != name {
			d.t.Errorf("%s would refuse to listen without TLS, or runs %v", name, s.args)
		}
	}
}

// causeRejections leaves the featurizer a deleted event and an unreadable one, since a count of rejections is
// exported only once there is one.
func (d *deployment) causeRejections() {
	const prefix = "bidscreen."
	bus := kafka.New(kafka.Config{Brokers: []string{d.broker}, Codec: &wire.Codec{Prefix: prefix}, Patience: kafkatest.Timeout})
	defer bus.Close()
	kafkatest.SendBytes(d.t, bus, wire.Openings.Spec, "key", "deleted", "unreadable")
	ends, err := bus.Ends(d.t.Context(), wire.Openings.Spec)
	testenv.Must(d.t, err)
	request := filepath.Join(d.dir, "delete.json")
	testenv.Must(d.t, os.WriteFile(request, fmt.Appendf(nil, `{"version": 1, "partitions": [{"topic": %q, "partition": %d, "offset": 1}]}`,
		prefix+wire.Openings.Name, slices.Index(ends, 2)), 0o600))
	output(d.t, exec.Command("java", java(d.t, "org.apache.kafka.tools.DeleteRecordsCommand", "--bootstrap-server", d.broker, "--offset-json-file", request)...))
}

// checkAlerts wants a real series for every metric that an alert selects, with the label and value that it names.
func (d *deployment) checkAlerts(metrics string) {
	selectors := regexp.MustCompile(`(bidscreen_\w+)(?:\{(\w+)!?=("[^"]*")\})?`).FindAllStringSubmatch(testenv.Read(d.t, "prometheus/alerts.yml"), -1)
	if len(selectors) == 0 {
		d.t.Error("the alerts name no metric")
	}
	for _, s := range selectors {
		pattern := `(?m)^` + s[1] + `[{ ]`
		if label, value := s[2], s[3]; label != "" {
			pattern += `.*\b` + label + `=` + regexp.QuoteMeta(value)
		}
		if !regexp.MustCompile(pattern).MatchString(metrics) {
			d.t.Errorf("no service exports %s", s[0])
		}
	}
}
