name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  suite:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.14"]
        # Empty is the pinned release, through testcontainers.
        neo4j: ["", "5.26"]
        exclude:
          - {python: "3.14", neo4j: "5.26"}
    env:
      MGE_TEST_NEO4J_RELEASE: ${{ matrix.neo4j }}
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install the pinned versions
        run: |
          uv venv
          uv pip install --constraint constraints.txt --group dev --editable .
      - name: Make sure that the suite will take its Neo4j from testcontainers
        if: matrix.neo4j == ''
        run: docker info
      - run: uv run --no-sync pytest -n 2

  servers:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: "3.11"
      - name: Install the pinned versions
        run: |
          uv venv
          uv pip install --constraint constraints.txt --group dev --editable .
      - run: uv run --no-sync pytest tests/servers

  image:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - name: Run the demo through the compose file
        run: |
          MGE_NEO4J_PASSWORD=$(openssl rand -hex 16)
          export MGE_NEO4J_PASSWORD
          docker compose --file docker/compose.yaml run --rm mge demo
