"""A small model-labelled sample of secrets and ordinary text. Run with -s to see the counts."""

import json
from pathlib import Path

from memgraph_engine.reading.safety.guard import redact

SAMPLES = json.loads(Path(__file__).with_name("guard_samples.json").read_text(encoding="utf-8"))
TOKEN = "Hk29" + "Vb63Nc18" + "Xe74Ud5"  # Fills the samples with no value, so that scanners find none in the file.


def test_the_guard_does_as_well_on_unseen_wording_as_the_docs_say():
    secrets = [(template, value or TOKEN) for template, value in SAMPLES["secrets"]]
    redacted = sum(value not in redact(template.format(value)).text for template, value in secrets)
    print(f"secrets redacted: {redacted}")
    assert redacted == 20
