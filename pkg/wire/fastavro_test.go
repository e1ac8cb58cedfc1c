package wire

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/schemas"
)

const printFingerprints = `
import json, sys
from fastavro.schema import fingerprint, to_parsing_canonical_form
for path in sys.argv[1:]:
    print(fingerprint(to_parsing_canonical_form(json.load(open(path, encoding="utf-8"))), "CRC-64-AVRO"))`

func TestEverySchemasFingerprintIsFastavros(t *testing.T) {
	python := testenv.Python(t)
	names := must(fs.Glob(schemas.Files, "*.avsc"))
	cmd := exec.CommandContext(t.Context(), python, append([]string{"-c", printFingerprints}, names...)...)
	cmd.Dir, cmd.Stderr = "../../schemas", os.Stderr
	theirs := strings.Fields(string(must(cmd.Output())))
	if len(theirs) != len(names) || len(names) < len(Topics()) {
		t.Fatalf("%d fingerprints of %d schemas", len(theirs), len(names))
	}
	for i, name := range names {
		ours := must(newWriterSchema(string(must(schemas.Files.ReadFile(name))))).fingerprint
		if got := fmt.Sprintf("%x", binary.LittleEndian.AppendUint64(nil, ours)); got != theirs[i] {
			t.Errorf("%s: %s, want %s", name, got, theirs[i])
		}
	}
}
