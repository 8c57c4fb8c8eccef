"""Generated requests, valid and not, against every route."""

import copy
import json
import os
import re

from tests.http.outside_programs import run_apart

SCHEMATHESIS = "schemathesis==4.32.5"
EXAMPLES = os.environ.get("MGE_TEST_EXAMPLES", "3")


def without_user_ids(description):
    """A made-up user would be refused for this key before anything else is looked at."""
    description = copy.deepcopy(description)
    for name, schema in description["components"]["schemas"].items():
        if re.search("Body|Call|Mem0", name) and "user_id" not in schema.get("required", ()):
            schema["properties"].pop("user_id", None)
    return description


def test_no_request_gets_a_500_or_an_answer_of_another_shape(programs, server, description, user, tmp_path):
    own = server.client_of(user)
    own("add_fact", subject="Ana", predicate="lives_in", object="Oslo")
    (tmp_path / "openapi.json").write_text(json.dumps(without_user_ids(description)))
    command = [programs.python_with(SCHEMATHESIS), "-m", "schemathesis.cli", "run", "openapi.json", "--no-color"]
    command += ["--url", server.url, "--header", f"Authorization: Bearer {own.key}", "--phases", "fuzzing"]
    command += ["--checks", "not_a_server_error,response_schema_conformance", "--max-examples", EXAMPLES, "--seed", "1"]
    report = run_apart(command, tmp_path).stdout
    operations = sum(map(len, description["paths"].values()))
    assert f"Tested: {operations}" in report, report
